import type { Lens } from '../geometry/lens.js';
import type { Rigid } from '../math/rigid.js';
import type { Vec2, Vec3 } from '../math/vec3.js';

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

export const STRIPE_STATES = ['unbroken', 'broken', 'none'] as const;

/** A place in a depth image on the outline of something that stands before something else. */
export interface DepthEdge {
  /** In the sensor's frame, on the nearer thing. */
  point: Vec3;
  /** In the depth image, from the nearer thing to the further. */
  outwards: Vec2;
  /** How many depth pixels between the two have a mixed reading or none: 0, 1, 2, or 3 for more. */
  gap: number;
  /** How much nearer the thing is, in inverse metres. Stripes jump across the edge in proportion. */
  step: number;
}

/** A depth edge, and what the colour image shows across it. */
export interface EdgeSighting extends DepthEdge {
  /** The image edges nearby. Each is its distance outwards in focal lengths, and a weight. */
  candidates: Vec2[];
  /** Whether stripes run straight across it, break off there, or do not reach it. */
  stripes: (typeof STRIPE_STATES)[number];
}

/** What one sensor saw of one projector. */
export interface View extends Correspondences {
  sensor: string;
  projector: string;
  /** The share of the region in which both a pattern and its inverse saturated the camera. */
  clippedShare: number;
  edges: EdgeSighting[];
  /** Light on what gave no depth. Each four numbers are a colour pixel, and the projector pixel that lit it. */
  depthless: Float32Array;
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
