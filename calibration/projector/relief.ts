import { type FittedPlane, facing, fitPlane } from '../../shared/geometry/plane.js';
import type { Random } from '../../shared/math/random.js';
import { ransac } from '../../shared/math/ransac.js';
import { add, pointAt, type Vec3 } from '../../shared/math/vec3.js';
import type { Correspondences } from '../../shared/rig/observations.js';
import { countOf } from '../correspondences.js';

/** Wide enough for a depth camera's noise and warp, so that neither passes for relief. */
const ON_PLANE_M = 0.02;
const OFF_PLANE_M = 0.04;

/** Points split by the largest plane among them. Only those off it say anything about a lens. */
export interface Relief {
  plane: FittedPlane;
  onPlane: number[];
  offPlane: number[];
}

export function findRelief(sample: Correspondences, random: Random): Relief | null {
  const { points, normals } = sample;
  const gap = ({ normal, offset }: FittedPlane, i: number): number =>
    Math.abs(normal[0] * points[3 * i] + normal[1] * points[3 * i + 1] + normal[2] * points[3 * i + 2] - offset);
  const report = ransac(
    { count: countOf(sample), sampleSize: 3, fit: (indices) => fitPlane(points, indices), error: gap },
    { threshold: ON_PLANE_M, random, maxIterations: 200 },
  );
  if (!report) return null;
  const front = report.inliers.reduce<Vec3>((total, i) => add(total, pointAt(normals, i)), [0, 0, 0]);
  const offPlane = [...sample.sources.keys()].filter((i) => gap(report.model, i) > OFF_PLANE_M);
  return { plane: facing(report.model, front), onPlane: report.inliers, offPlane };
}
