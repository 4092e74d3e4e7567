import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { groupBy, median } from '../../shared/math/statistics.js';
import { cross, distance, dot, normalize, pointAt, type Vec3 } from '../../shared/math/vec3.js';
import type { Correspondences, View } from '../../shared/rig/observations.js';
import type { CapturedProjector } from '../capture.js';

const LANDMARK_COLUMNS = 40;
const MIN_POINTS = 6;
/** Of the distance from the sensor. A rougher patch spans an edge or holds a wrong code. */
const MAX_RELATIVE_ROUGHNESS = 0.004;
/** The centre must lie within the points that were seen, not be extrapolated from a sliver. */
const MAX_LEVERAGE = 4;
const STRAY_TIMES_MEDIAN_GAP = 2.5;

/** The same physical points, in the frames of two sensors. */
export interface Matches {
  first: Vec3[];
  second: Vec3[];
}

/** Matches that also say which way the surface faces at each. */
export interface SurfaceMatches extends Matches {
  firstNormals: Vec3[];
  secondNormals: Vec3[];
}

interface Landmark {
  point: Vec3;
  normal: Vec3;
}

const cellsByView = new WeakMap<Correspondences, Map<number, number[]>>();

/** The points in each cell of a grid of squares over the projector's image. */
export function cellsOf(view: Correspondences, projector: ProjectorInfo): Map<number, number[]> {
  const known = cellsByView.get(view);
  if (known) return known;
  const cellSize = projector.width / LANDMARK_COLUMNS;
  const indexOf = (position: number): number => Math.floor((position + 0.5) / cellSize);
  const cells = groupBy(
    view.sources.keys(),
    (i) => indexOf(view.pixels[2 * i + 1]) * LANDMARK_COLUMNS + indexOf(view.pixels[2 * i]),
  );
  cellsByView.set(view, cells);
  return cells;
}

const landmarksByView = new WeakMap<Correspondences, Map<number, Landmark>>();

/**
 * The surface point under the centre of each cell of a grid over the projector's image, from a local linear fit.
 * Every sensor that sees a cell finds the same physical point, whatever its own pixels are.
 */
export function landmarksOf(view: Correspondences, projector: ProjectorInfo): Map<number, Landmark> {
  const known = landmarksByView.get(view);
  if (known) return known;
  const cellSize = projector.width / LANDMARK_COLUMNS;
  const landmarks = new Map<number, Landmark>();
  for (const [cell, members] of cellsOf(view, projector)) {
    const u = ((cell % LANDMARK_COLUMNS) + 0.5) * cellSize - 0.5;
    const v = (Math.floor(cell / LANDMARK_COLUMNS) + 0.5) * cellSize - 0.5;
    const point = interpolate(view, members, u, v) ?? interpolate(view, withoutStrays(view, members), u, v);
    if (point) landmarks.set(cell, { point, normal: normalize(medianOf(view.normals, members)) });
  }
  landmarksByView.set(view, landmarks);
  return landmarks;
}

const medianOf = (vectors: Float32Array, members: number[]): Vec3 =>
  [0, 1, 2].map((axis) => median(members.map((i) => vectors[3 * i + axis]))) as Vec3;

/** A patch's reflection in something glossy has the same codes, and lies elsewhere. */
function withoutStrays({ points }: Correspondences, members: number[]): number[] {
  const middle = medianOf(points, members);
  const gaps = members.map((i) => distance(middle, pointAt(points, i)));
  const furthest = STRAY_TIMES_MEDIAN_GAP * median(gaps);
  return members.filter((_, k) => gaps[k] <= furthest);
}

function interpolate({ points, pixels }: Correspondences, members: number[], u: number, v: number): Vec3 | null {
  if (members.length < MIN_POINTS) return null;
  const basis = members.map((i): Vec3 => [1, pixels[2 * i] - u, pixels[2 * i + 1] - v]);
  const moment = (weightOf: (k: number) => number): Vec3 => {
    const total: Vec3 = [0, 0, 0];
    basis.forEach((terms, k) => {
      const weight = weightOf(k);
      for (let j = 0; j < 3; j++) total[j] += terms[j] * weight;
    });
    return total;
  };
  const [a, b, c] = [0, 1, 2].map((j) => moment((k) => basis[k][j]));
  const adjugate = [cross(b, c), cross(c, a), cross(a, b)];
  const det = dot(a, adjugate[0]);
  if (!(det > 0) || (members.length * adjugate[0][0]) / det > MAX_LEVERAGE) return null;
  let squaredMiss = 0;
  const centre = [0, 1, 2].map((axis) => {
    const right = moment((k) => points[3 * members[k] + axis]);
    const coefficients = adjugate.map((row) => dot(row, right) / det) as Vec3;
    members.forEach((i, k) => {
      squaredMiss += (dot(coefficients, basis[k]) - points[3 * i + axis]) ** 2;
    });
    return coefficients[0];
  }) as Vec3;
  return Math.sqrt(squaredMiss / members.length) < MAX_RELATIVE_ROUGHNESS * centre[2] ? centre : null;
}

/** The landmarks that two sensors share, over all projectors. */
export function matchLandmarks(
  firstViews: View[],
  secondViews: View[],
  projectors: CapturedProjector[],
): SurfaceMatches {
  const matches: SurfaceMatches = { first: [], second: [], firstNormals: [], secondNormals: [] };
  for (const projector of projectors) {
    const [first, second] = [firstViews, secondViews].map((views) =>
      views.find((view) => view.projector === projector.name),
    );
    if (!first || !second) continue;
    const others = landmarksOf(second, projector);
    for (const [cell, { point, normal }] of landmarksOf(first, projector)) {
      const other = others.get(cell);
      if (!other) continue;
      matches.first.push(point);
      matches.firstNormals.push(normal);
      matches.second.push(other.point);
      matches.secondNormals.push(other.normal);
    }
  }
  return matches;
}
