import { facing, PlaneFitter } from '../../../shared/geometry/plane.js';
import { radians } from '../../../shared/math/scalar.js';
import { median } from '../../../shared/math/statistics.js';
import { addScaled, cross, dot, normalize, scale, type Vec3 } from '../../../shared/math/vec3.js';
import { along } from '../fusion/flat-view.js';
import type { EvenCloud } from '../fusion/surfels.js';
import type { FoundPlane } from './planes.js';

const MAX_SAMPLES = 4000;
const ROUNDS = 3;
/** Tukey's cut-off, in median residuals. */
const CUT_OFF = 6;
const MIN_CUT_OFF_M = 0.002;
const NEARLY_TRUE_COSINE = Math.cos(radians(6));
/** A tilt is real if leaving it out makes the fit this many times worse. */
const REAL_TILT_RATIO = 2;
/** Scanners bend table tops by a few degrees, and such a top is never smooth. */
const SAGGING_TOP = { cosine: Math.cos(radians(4)), thicknessM: 0.003 };
/** The end of a partition or a door's reveal is too small and too rounded to fix its own heading. */
const SCRAP = { maxAreaM2: 0.5, thicknessM: 0.003, cosine: Math.cos(radians(10)) };
/** Larger planes fix their own tilt better than gravity is known. */
const MAX_LEVELLED_M2 = 4;

/**
 * The plane fitted again so that rounded rims and things lying on it do not pull it. Furniture is nearly always level or
 * plumb, so a small plane whose slight tilt is within its own roughness is set true to `up`. A rough upright scrap is
 * likewise set square to the walls with the normals `squareTo`.
 */
export function refined({ points }: EvenCloud, found: FoundPlane, up: Vec3, squareTo: Vec3[] = []): FoundPlane {
  const stride = Math.ceil(found.members.length / MAX_SAMPLES);
  const samples = found.members.filter((_, i) => i % stride === 0);
  const gapsTo = (normal: Vec3, offset: number): number[] =>
    samples.map((i) => Math.abs(along(normal, points, i) - offset));
  let plane = found;
  for (let round = 0; round < ROUNDS; round++) {
    const gaps = gapsTo(plane.normal, plane.offset);
    const cutOff = Math.max(MIN_CUT_OFF_M, CUT_OFF * median(gaps));
    const fitter = new PlaneFitter();
    samples.forEach((i, k) => {
      if (gaps[k] < cutOff)
        fitter.add(points[3 * i], points[3 * i + 1], points[3 * i + 2], (1 - (gaps[k] / cutOff) ** 2) ** 2);
    });
    plane = { ...plane, ...facing(fitter.fit() ?? plane, found.normal) };
  }

  /** The plane with another normal, unless that fits clearly worse. */
  const trued = (from: FoundPlane, normal: Vec3, isDoubtful = false): FoundPlane => {
    const offset = median(samples.map((i) => along(normal, points, i)));
    const isTiltReal =
      median(gapsTo(normal, offset)) > REAL_TILT_RATIO * median(gapsTo(plane.normal, plane.offset)) + MIN_CUT_OFF_M;
    return isTiltReal && !isDoubtful ? from : { ...from, normal, offset };
  };
  const rise = dot(plane.normal, up);
  const normal = Math.abs(rise) > 0.5 ? scale(up, Math.sign(rise)) : normalize(addScaled(plane.normal, up, -rise));
  if (plane.areaM2 > MAX_LEVELLED_M2 || dot(normal, plane.normal) < NEARLY_TRUE_COSINE) return plane;
  const levelled = trued(plane, normal, rise > SAGGING_TOP.cosine && plane.thickness > SAGGING_TOP.thicknessM);
  const isRoughScrap = plane.areaM2 < SCRAP.maxAreaM2 && plane.thickness > SCRAP.thicknessM;
  const square =
    isRoughScrap &&
    squareTo
      .flatMap((wall) => [wall, scale(wall, -1), cross(up, wall), cross(wall, up)])
      .find((axis) => dot(axis, normal) > SCRAP.cosine);
  return square ? trued(levelled, normalize(addScaled(square, up, -dot(square, up)))) : levelled;
}
