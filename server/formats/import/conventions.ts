import { InputError } from '../../../shared/errors.js';
import { boxAround, type TriangleMesh, triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { clamp } from '../../../shared/math/scalar.js';
import { sum } from '../../../shared/math/statistics.js';
import { length, type Vec3 } from '../../../shared/math/vec3.js';

export const METRES_PER_UNIT = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };
export type Unit = keyof typeof METRES_PER_UNIT;

/** What the user says about a file. What is left out is metres and +Y up, and is checked for being so. */
export interface ImportOptions {
  units?: Unit;
  up?: 'y' | 'z';
  /** Of a floor plan's walls, in metres. */
  height?: number;
}

const MAX_SIDE_M = 100;
const MIN_SIDE_M = 0.8;
const MAX_HEIGHT_M = 30;
/** Beyond this, single precision no longer holds a millimetre. */
const MAX_DISTANCE_M = 2000;
const SCRAPS = { share: 0.01, stepM: 0.02 };
const USUAL_HEIGHT_M = { min: 2.2, max: 2.8 };

export function inMetresYUp(positions: Float32Array, { units = 'm', up = 'y' }: ImportOptions): Float32Array {
  const factor = METRES_PER_UNIT[units];
  if (up === 'y') return positions.map((value) => factor * value);
  return positions.map(
    (value, i) => factor * (i % 3 === 0 ? value : i % 3 === 1 ? positions[i + 1] : -positions[i - 1]),
  );
}

/** Refuses what cannot be a room in metres, and names the unit in which it would be one. `points` are xyz. */
export function checkSize(points: ArrayLike<number>, path: string, { units = 'm' }: ImportOptions): void {
  const { min, max } = boxAround(points);
  const sides = max.map((value, axis) => value - min[axis]);
  const longest = Math.max(...sides);
  const stated = `${path} measures ${sides
    .filter((side) => side > 0)
    .map((side) => Number(side.toPrecision(3)))
    .join(' by ')} m`;
  if (longest > MAX_SIDE_M || Math.min(...sides) > MAX_HEIGHT_M) {
    const likely = longest / METRES_PER_UNIT[units] > 2000 ? ['millimetres', 'mm'] : ['centimetres', 'cm'];
    throw new InputError(
      `${stated}, and the limit is ${MAX_SIDE_M} m across and ${MAX_HEIGHT_M} m high. If it is in ${likely[0]}, add --units ${likely[1]} (the choices are ${Object.keys(METRES_PER_UNIT).join(', ')}).`,
    );
  }
  if (!(longest >= MIN_SIDE_M))
    throw new InputError(
      `${stated}, which is too small for a room. Check --units. Degrees of longitude and latitude must be projected to metres first.`,
    );
  if (Math.max(...[...min, ...max].map(Math.abs)) > MAX_DISTANCE_M)
    throw new InputError(`${path} lies more than ${MAX_DISTANCE_M} m from its origin. Move it nearer first.`);
}

/** Refuses a mesh that makes a much better room with +Z up, unless the user has said which way is up. */
export function checkUpright(mesh: TriangleMesh, path: string, { up }: ImportOptions): void {
  const DOUBT = 0.5;
  if (!up && uprightness(mesh, 2) > uprightness(mesh, 1) + DOUBT)
    throw new InputError(
      `${path} seems to have Z up. Add --up z to turn it upright, or --up y if it is right as it is.`,
    );
}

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
