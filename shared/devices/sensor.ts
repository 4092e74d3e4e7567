import type { Lens } from '../geometry/lens.js';
import type { Rigid } from '../math/rigid.js';
import type { Vec3 } from '../math/vec3.js';
import type { Clock } from './clock.js';
import type { Image } from './image.js';

/** `luma` is the colour camera's brightness alone, for drivers that can give it more cheaply than RGB. */
export type Stream = 'depth' | 'color' | 'luma' | 'infrared';

export interface SensorModel {
  depthLens: Lens;
  /** Colour that is registered to depth has the depth lens and the identity. Null without a colour camera. */
  color: { lens: Lens; colorFromDepth: Rigid } | null;
}

export interface SensorInfo {
  /** The make, such as "Kinect v2". */
  product: string;
  model: SensorModel;
  streams: Stream[];
  /** Pairs of streams that cannot run together. */
  exclusive: [Stream, Stream][];
  /** The usual time from light reaching the sensor to `read` returning it. */
  latency: number;
  /** Something that the installer should do for this sensor to work at its best. */
  advice?: string;
}

export const JOINT_COUNT = 25;
export const HEAD_JOINT = 3;

/** A body that the sensor itself tracks, with the Kinect v2's 25 joints in the order of its SDK. */
export interface SensedSkeleton {
  /** xyz for each joint, in the sensor's frame. */
  positions: Float32Array;
  /** For each joint: 0 lost, 0.5 inferred, 1 tracked. */
  confidences: Float32Array;
}

/** Nothing in a frame is mirrored, and its buffers belong to the reader. */
export interface SensorFrame {
  /** When the driver received it, on the clock that the driver was given. */
  time: number;
  /** Along the optical axis; 0 for no reading. */
  depthMm?: Uint16Array;
  color?: Image;
  luma?: Image;
  /** On the depth image's grid, scaled so that 65535 is saturation. */
  infrared?: Uint16Array;
  /** The direction of down in the sensor's frame, from an accelerometer or from a floor that the sensor finds. */
  gravity?: Vec3;
  /** From sensors that find the floor. With `gravity`, it is the floor's plane. */
  heightAboveFloor?: number;
  /** Comes with depth, from sensors that track bodies. */
  skeletons?: SensedSkeleton[];
}

export interface Sensor {
  /** A sensor that measures its own lenses may replace this during a `read`, while neither colour stream runs. */
  readonly info: SensorInfo;
  /** Switches to exactly these streams. Rejects those that it lacks or that exclude each other. */
  start(streams: Stream[]): Promise<void>;
  /** The newest frame that has not been read, waiting for one if need be. Frames never queue. */
  read(): Promise<SensorFrame>;
  /**
   * Fixes the colour camera's exposure until the next `start`, or with null frees it again. Frames that are read afterwards
   * show the change. It resolves to whether the exposure is now about that many seconds: a camera that can only stay as it
   * is does that, and says false.
   */
  holdExposure?(seconds: number | null): Promise<boolean>;
  close(): Promise<void>;
}

export interface DriverOptions {
  /** For the time of each frame. */
  clock: Clock;
  /** What follows the colon in `--sensor DRIVER:ARGUMENT`, or nothing. */
  argument: string;
}

/** The default export of a driver's module. It throws when its sensor is not there, and is then called again. */
export type SensorDriver = (options: DriverOptions) => Sensor | Promise<Sensor>;

export const wantsPictures = (streams: Stream[]): boolean => streams.includes('color') || streams.includes('luma');

/** Throws unless the sensor can run these streams together. */
export function checkStreams(info: SensorInfo, streams: Stream[]): void {
  const missing = streams.find((stream) => !info.streams.includes(stream));
  if (missing) throw new Error(`${info.product} has no ${missing} stream.`);
  const clash = info.exclusive.find((pair) => pair.every((stream) => streams.includes(stream)));
  if (clash) throw new Error(`${info.product} cannot give ${clash[0]} and ${clash[1]} at the same time.`);
}
