import type { RoomLayout } from '../scene/solids.js';
import type { Vector } from '../vectors.js';
import type { Optics } from './optics.js';

export const SENSOR_KINDS = ['kinect-v2', 'kinect-v1', 'femto', 'realsense'] as const;
export type SensorKind = (typeof SENSOR_KINDS)[number];
export interface TrueSensor {
  kind: SensorKind;
  depth: Optics;
  color: Optics;
  /** The focal lengths that the driver reports, over the true ones. */
  statedFocal: { depth: number; color: number };
  /** What the driver gets wrong of its colour camera: a turn about its three axes, and its centre in pixels. */
  statedColor: { turn: Vector; centre: [number, number] };
  /** reading = scale × true + offset + a smooth ripple over the image + a wiggle that follows the distance. */
  bias: { offset: number; scale: number; ripple: number; wiggle: number };
  /** The colour camera's noise in grey levels, and its blur in pixels. */
  grain: number;
  softness: number;
  latency: number;
  /** Above 1, auto-exposure blows the picture out. */
  exposure: number;
  /** Faults of a driver: swapping left and right, and delivering each colour frame this many times. */
  mirrored: 'none' | 'color' | 'both';
  repeats: number;
  seed: number;
}

export const TRULY_STATED: Pick<TrueSensor, 'statedFocal' | 'statedColor'> = {
  statedFocal: { depth: 1, color: 1 },
  statedColor: { turn: [0, 0, 0], centre: [0, 0] },
};

export interface TrueProjector {
  optics: Optics;
  /** Light on a wall 3 m away at full white, in each channel. */
  brightness: Vector;
  /** Black as a share of white. */
  blackLevel: number;
  gamma: number;
  /** The standard deviation of defocus, in pixels. */
  blur: number;
  delay: number;
}

export interface TrueUnit {
  name: string;
  sensor: TrueSensor;
  projector: TrueProjector;
}

/** A whole simulated room as plain data. Tests change it to reproduce faults. */
export interface Installation {
  room: RoomLayout;
  units: TrueUnit[];
  /** Room light, in the units of a projector's brightness. */
  ambient: number;
}
