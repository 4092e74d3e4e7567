import { boxAround, type TriangleMesh, triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { clamp } from '../../../shared/math/scalar.js';
import { sum } from '../../../shared/math/statistics.js';
import { length, type Vec3 } from '../../../shared/math/vec3.js';

const SCRAPS = { share: 0.01, stepM: 0.02 };
const USUAL_HEIGHT_M = { min: 2.2, max: 2.8 };
const DOUBT = 0.5;

/** Whether a mesh makes a much better room with +Z up than with +Y up. */
export const seemsZUp = (mesh: TriangleMesh): boolean => uprightness(mesh, 2) > uprightness(mesh, 1) + DOUBT;

/** Where the mesh begins and ends along an axis, without the scraps that a scan has beyond its room. */
function extentAlong(mesh: TriangleMesh, axis: number): [low: number, high: number] {
  const { min, max } = boxAround(mesh.positions);
  const areas = new Float64Array(Math.floor((max[axis] - min[axis]) / SCRAPS.stepM) + 1);
  const normal: Vec3 = [0, 0, 0];
  for (let corner = 0; corner < mesh.indices.length; corner++) {
    if (corner % 3 === 0) triangleNormalInto(mesh, corner / 3, normal);
    areas[Math.floor((mesh.positions[3 * mesh.indices[corner] + axis] - min[axis]) / SCRAPS.stepM)] += length(normal);
  }
  const trimmedM = (inwards: Float64Array): number => {
    let left = SCRAPS.share * sum(areas);
    let steps = 0;
    while (inwards[steps] < left) left -= inwards[steps++];
    return steps * SCRAPS.stepM;
  };
  return [min[axis] + trimmedM(areas), max[axis] - trimmedM(areas.toReversed())];
}

/** Log odds that an axis is up: a usual height, a floor at zero, faces that are level or plumb, and table tops. */
function uprightness(mesh: TriangleMesh, axis: number): number {
  const [low, high] = extentAlong(mesh, axis);
  const normal: Vec3 = [0, 0, 0];
  let total = 0;
  let aligned = 0;
  let tops = 0;
  let base = 0;
  for (let triangle = 0; 3 * triangle < mesh.indices.length; triangle++) {
    triangleNormalInto(mesh, triangle, normal);
    const area = length(normal);
    const cosine = normal[axis] / area;
    const level = mesh.positions[3 * mesh.indices[3 * triangle] + axis];
    total += area;
    if (Math.abs(cosine) < 0.1 || Math.abs(cosine) > 0.99) aligned += area;
    if (!(Math.abs(cosine) > 0.99)) continue;
    const fromEnd = cosine > 0 ? level - low : high - level;
    if (fromEnd > 0.35 && fromEnd < 1.2) tops += Math.sign(cosine) * area;
    if (cosine > 0 && fromEnd < 0.35 && Math.abs(level) < 0.15) base += area;
  }
  const height = Math.max(0.1, high - low);
  // A scan of a floor with little above it is low, which is far less odd than a room as high as it is wide.
  const oddHeight = Math.log(height / clamp(height, USUAL_HEIGHT_M.min, USUAL_HEIGHT_M.max));
  const heightOdds = oddHeight > 0 ? -5 * oddHeight : Math.max(-1, oddHeight);
  return heightOdds + Number(base > 0.03 * total) + (10 * aligned) / total + clamp((30 * tops) / total, -1, 1);
}
