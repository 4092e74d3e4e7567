import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { nearestRotation } from '../../shared/math/fit-rigid.js';
import type { Rigid } from '../../shared/math/rigid.js';
import { determinant, fromColumns, fromRows } from '../../shared/math/rotation.js';
import { addScaled, cross, dot, length, scale, type Vec3 } from '../../shared/math/vec3.js';
import type { PlacedLens } from '../../shared/rig/observations.js';
import type { Projection } from './linear-fit.js';

/** Splits a camera matrix into lens and pose by Gram-Schmidt, dropping skew. Null when it is a reflection. */
export function decomposeCamera(projection: Projection, { width, height }: ProjectorInfo): PlacedLens | null {
  const unit = 1 / Math.hypot(...projection[2].slice(0, 3));
  const [first, second, z] = projection.map((row): Vec3 => [row[0] * unit, row[1] * unit, row[2] * unit]);
  const [tu, tv, tz] = projection.map((row) => row[3] * unit);
  if (!(determinant(fromRows(first, second, z)) > 0)) return null;
  const cy = dot(second, z);
  const scaledY = addScaled(second, z, -cy);
  const fy = length(scaledY);
  const y = scale(scaledY, 1 / fy);
  const x = cross(y, z);
  const fx = dot(first, x);
  const cx = dot(first, z);
  const ty = (tv - cy * tz) / fy;
  const tx = (tu - dot(first, y) * ty - cx * tz) / fx;
  return {
    lens: { width, height, fx, fy, cx, cy, k1: 0, k2: 0 },
    projectorFromPoints: { rotation: fromRows(x, y, z), translation: [tx, ty, tz] },
  };
}

/** The point that a camera matrix takes to nothing, by Cramer's rule. */
export function centreOf(projection: Projection): Vec3 {
  const [a, b, c] = projection.map((row): Vec3 => [row[0], row[1], row[2]]);
  const [ta, tb, tc] = projection.map((row) => row[3]);
  const weighted = addScaled(addScaled(scale(cross(b, c), ta), cross(c, a), tb), cross(a, b), tc);
  return scale(weighted, -1 / determinant(fromRows(a, b, c)));
}

/** `deviceFromPlane`, from the homography that takes the plane's (x, y) to rays at z = 1 (Zhang 2000). */
export function decomposeHomography(homography: Projection): Rigid {
  const [x, y, origin] = [0, 1, 2].map((k): Vec3 => [homography[0][k], homography[1][k], homography[2][k]]);
  const unit = 2 / (length(x) + length(y));
  const axes = fromColumns(scale(x, unit), scale(y, unit), scale(cross(x, y), unit * unit));
  return { rotation: nearestRotation(axes), translation: scale(origin, unit) };
}
