import type { DepthBuffer } from '../../shared/geometry/depth-buffer.js';
import { depthToCloud } from '../../shared/geometry/depth-image.js';
import { type Lens, rayTable } from '../../shared/geometry/lens.js';
import { IDENTITY, type Rigid, transform } from '../../shared/math/rigid.js';
import { rotationAngle } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import { quantile } from '../../shared/math/statistics.js';
import { dot, pointAt, subtract } from '../../shared/math/vec3.js';
import { alignByIcp, type IcpTarget, prepareTarget } from '../registration/icp.js';

export interface Bump {
  angle: number;
  /** How far the room seems to have moved, across its surfaces. */
  shift: number;
}

/** Twice what a sensor drifts while it warms up. */
const MIN_SHIFT_M = 0.02;
/** Drift turns nothing, so a turn counts with less shift. A roll moves surfaces least. */
const TURN = { minAngle: radians(0.6), minShiftM: 0.007 };
const SEARCH_M = 0.3;
/** A bump shifts much of the picture. A sofa or a player shifts only their own part. */
const SHIFTED_QUANTILE = 0.8;
const MIN_MATCHED_SHARE = 0.25;

/** The depth image that a sensor should get, ready to compare with. `lens` is that of the images to come. */
export function expectedDepth(lens: Lens, seen: DepthBuffer): IcpTarget {
  const rays = rayTable(lens);
  const depth = Float32Array.from({ length: lens.width * lens.height }, (_, i) =>
    seen.depthAlong([rays[2 * i], rays[2 * i + 1], 1]),
  );
  return prepareTarget(
    lens,
    depth.map((z) => (Number.isFinite(z) ? z : 0)),
    1,
  );
}

/** How a sensor has moved since it was calibrated, from its live depth in metres; null if it has not. */
export function detectBump(expected: IcpTarget, depth: Float32Array): Bump | null {
  const cloud = depthToCloud(expected.lens, depth, 2);
  const count = cloud.pixels.length;
  if (count < MIN_MATCHED_SHARE * (depth.length / 4)) return null;
  const { targetFromSource, matched } = alignByIcp(cloud, expected, IDENTITY, {
    maxDistance: SEARCH_M,
    maxIterations: 15,
  });
  // A sensor that sees plenty, and none of it where it should be, was knocked right round.
  if (matched < MIN_MATCHED_SHARE * count) return { angle: Number.NaN, shift: SEARCH_M };
  // Furniture that has all moved one way can draw ICP after it, while the walls still fit best where they were.
  const closeAt = (pose: Rigid): number =>
    alignByIcp(cloud, expected, pose, { maxDistance: MIN_SHIFT_M, maxIterations: 1 }).matched;
  if (closeAt(IDENTITY) > closeAt(targetFromSource)) return null;
  // Only motion across surfaces counts, because along a wall ICP slides freely.
  const shifts = Array.from({ length: count }, (_, i) => {
    const point = pointAt(cloud.points, i);
    return Math.abs(dot(subtract(transform(targetFromSource, point), point), pointAt(cloud.normals, i)));
  });
  const shift = quantile(shifts, SHIFTED_QUANTILE);
  const angle = rotationAngle(targetFromSource.rotation);
  return shift > MIN_SHIFT_M || (angle > TURN.minAngle && shift > TURN.minShiftM) ? { angle, shift } : null;
}
