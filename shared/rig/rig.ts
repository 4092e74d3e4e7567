import type { SensorModel } from '../devices/sensor.js';
import type { Lens } from '../geometry/lens.js';
import { compose, type Rigid } from '../math/rigid.js';

/** True depth = scale × reading + offset. */
export interface DepthBias {
  offset: number;
  scale: number;
}

export const NO_DEPTH_BIAS: DepthBias = { offset: 0, scale: 1 };

export interface RigSensor {
  name: string;
  unit: string;
  model: SensorModel;
  depthBias: DepthBias;
  worldFromSensor: Rigid;
}

/** How a projector's light follows its signal, as a camera with a gamma of 2.2 saw it. */
export interface ProjectorResponse {
  /** The signal at each step of the ramps, from 0 to 255. */
  levels: number[];
  /** The light at each step, from 0 at black to 1 at full signal. */
  grey: number[];
  red: number[];
  green: number[];
  blue: number[];
  /** The light of black as a share of white; null when no edge of the picture was seen. */
  blackLevel: number | null;
}

export const REFLECTION_GRID = { width: 128, height: 72 };
/** The stored light of a typical surface of the room. */
export const REFLECTION_UNIT = 4096;

/** What came back of a projector's white, for each cell of `REFLECTION_GRID` over its picture, top row first. */
export interface ProjectorReflection {
  /** Linear red, green and blue, on one scale for the whole rig. 0 where no camera saw it. */
  light: Uint16Array;
  /** Of the room at the time. Where it has changed since, `light` is of something that has gone. */
  depthMm: Uint16Array;
}

export interface RigProjector {
  name: string;
  unit: string;
  lens: Lens;
  worldFromProjector: Rigid;
  /** How well the calibration knew the focal length. Absent in an imported rig. */
  focalSigmaPercent?: number;
  /** Absent when it was not measured. */
  response?: ProjectorResponse;
  /** Absent when it was not measured. */
  reflection?: ProjectorReflection;
}

/** Where every device is and how it images: the result of a calibration. */
export interface Rig {
  sensors: RigSensor[];
  projectors: RigProjector[];
  /** Whether an installer has said which way is up, or it was a close call. Absent when the evidence was clear. */
  up?: 'given' | 'doubtful';
  /** Set on a rig that the planner made and nothing has measured. It holds what the planner was asked. */
  planned?: Record<string, unknown>;
}

export const devicesOf = (rig: Rig | null): (RigSensor | RigProjector)[] =>
  rig ? [...rig.sensors, ...rig.projectors] : [];

export function moveRig(rig: Rig, newFromOld: Rigid): Rig {
  return {
    ...rig,
    sensors: rig.sensors.map((sensor) => ({ ...sensor, worldFromSensor: compose(newFromOld, sensor.worldFromSensor) })),
    projectors: rig.projectors.map((projector) => ({
      ...projector,
      worldFromProjector: compose(newFromOld, projector.worldFromProjector),
    })),
  };
}

/** A depth image in metres with the sensor's bias taken out. */
export function correctDepth({ offset, scale }: DepthBias, depth: Float32Array): Float32Array {
  const corrected = new Float32Array(depth.length);
  for (let i = 0; i < depth.length; i++) if (depth[i] > 0) corrected[i] = depth[i] * scale + offset;
  return corrected;
}
