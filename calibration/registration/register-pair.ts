import { depthToCloud } from '../../shared/geometry/depth-image.js';
import type { Lens } from '../../shared/geometry/lens.js';
import { fitRigid } from '../../shared/math/fit-rigid.js';
import { seededRandom } from '../../shared/math/random.js';
import { ransac } from '../../shared/math/ransac.js';
import { type Rigid, transform } from '../../shared/math/rigid.js';
import { distance } from '../../shared/math/vec3.js';
import type { SensorLink } from '../../shared/rig/observations.js';
import { alignByIcp, prepareTarget } from './icp.js';
import type { Matches } from './landmarks.js';

export const MIN_SHARED_LANDMARKS = 12;
/** Leaves room for the depth bias that only the joint adjustment takes out. */
const INLIER_DISTANCE_M = 0.04;
const MIN_INLIER_SHARE = 0.3;
const ICP_SOURCE_STRIDE = 6;

export interface DepthImage {
  lens: Lens;
  depth: Float32Array;
}

/** The rigid transform between two sensors: SVD inside RANSAC on shared landmarks, refined by ICP. Null if they share too few. */
export function registerPair(first: DepthImage, second: DepthImage, matches: Matches, seed = 1): SensorLink | null {
  const among = (indices: number[]): Matches => ({
    first: indices.map((i) => matches.first[i]),
    second: indices.map((i) => matches.second[i]),
  });
  const report = ransac<Rigid>(
    {
      count: matches.first.length,
      sampleSize: 3,
      fit: (indices) => {
        const sample = among(indices);
        return fitRigid(sample.second, sample.first);
      },
      error: (model, i) => distance(transform(model, matches.second[i]), matches.first[i]),
    },
    { threshold: INLIER_DISTANCE_M, random: seededRandom(seed), maxIterations: 400 },
  );
  if (!report || report.inliers.length < Math.max(MIN_SHARED_LANDMARKS, MIN_INLIER_SHARE * matches.first.length))
    return null;
  const refined = alignByIcp(
    depthToCloud(second.lens, second.depth, ICP_SOURCE_STRIDE),
    prepareTarget(first.lens, first.depth, 3),
    report.model,
    {
      maxDistance: 2 * INLIER_DISTANCE_M,
      maxIterations: 20,
      anchors: among(report.inliers),
    },
  );
  // ICP that is still drifting has found nothing better than the landmarks did.
  return {
    firstFromSecond: refined.converged ? refined.targetFromSource : report.model,
    inliers: report.inliers.length,
  };
}
