import { type FittedPlane, type Plane, PlaneFitter } from '../../../shared/geometry/plane.js';
import { cross, perpendicular, pointAt } from '../../../shared/math/vec3.js';
import { CellTable } from '../fusion/cell-table.js';
import { along } from '../fusion/flat-view.js';
import type { ColoredPoints } from './thin.js';

/** Each point as a piece of its surface. A stray point has a radius of 0. */
export interface Discs extends ColoredPoints {
  /** Their signs mean nothing yet. */
  normals: Float32Array;
  /** About the gap to its neighbours, so that the discs close up. */
  radii: Float32Array;
}

/** Neighbourhoods as wide as this many of the cloud's cells are tried in turn. */
const REACHES = [2.2, 4.4, 8.8, 17.6];
const MIN_NEIGHBOURS = 10;
const MIN_FLAT_NEIGHBOURS = 2;
const SAME_PLANE_COSINE = 0.95;
const MOST_NEIGHBOURS = 120;
/** The rings of a laser scan are lines, which fix no plane. A half disc at an edge has 0.53. */
const MIN_BREADTH = 0.35;
/** A neighbourhood that is thicker than this share of its reach is noise at that scale, or an edge, or clutter. */
const MAX_THICKNESS = 0.11;
/** Clutter is kept where it is dense enough to have a shape, which is at the first so many reaches. */
const CLUTTER_LEVELS = 2;

/**
 * Lays each point into the plane of the smallest neighbourhood around it that is flat. A point at an edge has none, and
 * joins the flat neighbour whose plane passes nearest, which keeps corners sharp.
 */
export function discsOf({ points, colors }: ColoredPoints, cellM: number): Discs {
  const count = points.length / 3;
  const discs = {
    points: points.slice(),
    colors,
    normals: new Float32Array(3 * count),
    radii: new Float32Array(count),
  };
  const isFlat = new Uint8Array(count);
  const settle = (point: number, { normal, offset }: Plane, radius: number): void => {
    const height = along(normal, points, point) - offset;
    for (let axis = 0; axis < 3; axis++) {
      discs.normals[3 * point + axis] = normal[axis];
      discs.points[3 * point + axis] = points[3 * point + axis] - height * normal[axis];
    }
    discs.radii[point] = radius;
  };
  let open = Array.from({ length: count }, (_, point) => point);
  for (const [level, reachM] of REACHES.map((cells) => cells * cellM).entries()) {
    if (open.length === 0) break;
    const around = new Neighbourhood(points, reachM, level > 0 ? 0.3 * reachM : 0);
    const tried = open;
    open = open.filter((point) => {
      const plane = around.fit(point);
      if (!plane) return true;
      const isNew = discs.radii[point] === 0;
      const height = Math.abs(along(plane.normal, points, point) - plane.offset);
      isFlat[point] = Number(plane.thickness <= MAX_THICKNESS * reachM && height <= 2.5 * plane.thickness + cellM / 4);
      if (isFlat[point]) settle(point, plane, isNew ? around.gapM : discs.radii[point]);
      else if (isNew && level < CLUTTER_LEVELS && plane.thickness > MAX_THICKNESS * reachM)
        settle(point, { ...plane, offset: along(plane.normal, points, point) }, Math.min(around.gapM, 1.5 * cellM));
      return !isFlat[point];
    });
    // Among strays, a few lie in a plane by chance, and then their neighbours have none.
    const agrees = (point: number) => (other: number) =>
      isFlat[other] && Math.abs(along(pointAt(discs.normals, point), discs.normals, other)) > SAME_PLANE_COSINE;
    const isAlone = (point: number): boolean =>
      around.neighboursOf(point).filter(agrees(point)).length < MIN_NEIGHBOURS / 2;
    if (level >= CLUTTER_LEVELS)
      for (const point of tried.filter((each) => isFlat[each] && isAlone(each))) isFlat[point] = discs.radii[point] = 0;
    open = open.filter((point) => {
      const flats = around.neighboursOf(point).filter((other) => isFlat[other]);
      const planeOf = (other: number): Plane => {
        const normal = pointAt(discs.normals, other);
        return { normal, offset: along(normal, discs.points, other) };
      };
      const planes = Array.from(flats, planeOf);
      const gaps = planes.map(({ normal, offset }) => Math.abs(along(normal, points, point) - offset));
      const best = gaps.indexOf(Math.min(...gaps));
      if (flats.length < MIN_FLAT_NEIGHBOURS || gaps[best] > Math.min(MAX_THICKNESS * reachM, cellM)) return true;
      settle(point, planes[best], discs.radii[point] || 0.7 * discs.radii[flats[best]]);
      return false;
    });
  }
  return discs;
}

class Neighbourhood {
  /** The usual distance between the points of the last fit. */
  gapM = 0;
  private readonly cells = new CellTable();
  private readonly firstInCell: Int32Array;
  private readonly nextInCell: Int32Array;
  private readonly found = new Int32Array(MOST_NEIGHBOURS);
  private readonly fitter = new PlaneFitter();

  /** Only one point in each cube of `apartM` is a neighbour, which bounds the cost of a wide reach. */
  constructor(
    private readonly points: Float32Array,
    private readonly reachM: number,
    apartM: number,
  ) {
    const count = points.length / 3;
    this.firstInCell = new Int32Array(count).fill(-1);
    this.nextInCell = new Int32Array(count);
    const taken = new CellTable();
    const cellOf = (table: CellTable, point: number, sideM: number): number =>
      table.add(
        Math.floor(points[3 * point] / sideM),
        Math.floor(points[3 * point + 1] / sideM),
        Math.floor(points[3 * point + 2] / sideM),
      );
    for (let point = 0; point < count; point++) {
      if (apartM > 0 && taken.size > cellOf(taken, point, apartM)) continue;
      const cell = cellOf(this.cells, point, 2 * reachM);
      this.nextInCell[point] = this.firstInCell[cell];
      this.firstInCell[cell] = point;
    }
  }

  /** Null where the neighbours are too few, or lie along a line. */
  fit(point: number): FittedPlane | null {
    const { points, found, fitter } = this;
    const count = this.neighboursOf(point).length;
    if (count < MIN_NEIGHBOURS) return null;
    fitter.reset();
    for (let k = 0; k < count; k++)
      fitter.add(points[3 * found[k]], points[3 * found[k] + 1], points[3 * found[k] + 2]);
    const plane = fitter.fit();
    this.gapM = 1.05 * this.reachM * Math.sqrt(Math.PI / count);
    return plane && this.breadthOf(plane, count) >= MIN_BREADTH ? plane : null;
  }

  /** Valid until the next call. */
  neighboursOf(point: number): Int32Array {
    const { points, reachM, found, firstInCell, nextInCell } = this;
    const x = points[3 * point];
    const y = points[3 * point + 1];
    const z = points[3 * point + 2];
    const [left, low, back] = [
      Math.floor(x / reachM / 2 - 0.5),
      Math.floor(y / reachM / 2 - 0.5),
      Math.floor(z / reachM / 2 - 0.5),
    ];
    let count = 0;
    for (let corner = 0; corner < 8; corner++) {
      const cell = this.cells.find(left + (corner & 1), low + ((corner >> 1) & 1), back + (corner >> 2));
      for (let other = cell < 0 ? -1 : firstInCell[cell]; other >= 0; other = nextInCell[other]) {
        const gap2 = (points[3 * other] - x) ** 2 + (points[3 * other + 1] - y) ** 2 + (points[3 * other + 2] - z) ** 2;
        if (gap2 <= reachM * reachM && count < found.length) found[count++] = other;
      }
    }
    return found.subarray(0, count);
  }

  /** The neighbours' spread across their plane's narrower way, as a share of that along its wider. */
  private breadthOf({ normal, centre }: FittedPlane, count: number): number {
    const { points, found } = this;
    const across = perpendicular(normal);
    const lengthways = cross(normal, across);
    let [uu, uv, vv] = [0, 0, 0];
    for (let k = 0; k < count; k++) {
      const x = points[3 * found[k]] - centre[0];
      const y = points[3 * found[k] + 1] - centre[1];
      const z = points[3 * found[k] + 2] - centre[2];
      const u = x * across[0] + y * across[1] + z * across[2];
      const v = x * lengthways[0] + y * lengthways[1] + z * lengthways[2];
      uu += u * u;
      uv += u * v;
      vv += v * v;
    }
    const split = Math.sqrt((uu - vv) ** 2 + 4 * uv * uv);
    return Math.sqrt((uu + vv - split) / (uu + vv + split));
  }
}
