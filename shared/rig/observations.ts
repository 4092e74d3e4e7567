import type { Lens } from '../geometry/lens.js';
import type { Rigid } from '../math/rigid.js';

// What units and the master hand each other while calibrating.

/** Surface points, each with the projector pixel that lit it. */
export interface Correspondences {
  /** xyz in the sensor's frame. */
  points: Float32Array;
  normals: Float32Array;
  /** The projector's column and row. */
  pixels: Float32Array;
  /** From 0 to 1: how clearly the stripes stood out there. */
  confidences: Float32Array;
  /** The index of the depth pixel. */
  sources: Uint32Array;
}

/** What one sensor saw of one projector. */
export interface View extends Correspondences {
  sensor: string;
  projector: string;
  /** The share of the region in which both a pattern and its inverse saturated the camera. */
  clippedShare: number;
}

export const FIT_FAILURES = ['flat-scene', 'mirrored', 'no-fit'] as const;
export type FitFailure = (typeof FIT_FAILURES)[number];

export interface PlacedLens {
  lens: Lens;
  /** From the frame that the correspondences were in. */
  projectorFromPoints: Rigid;
}

export type ProjectorFit = PlacedLens | { failure: FitFailure };

export interface SensorLink {
  firstFromSecond: Rigid;
  /** Patches of projector image that both sensors saw in the same place. */
  inliers: number;
}
