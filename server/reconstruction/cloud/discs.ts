import { type FittedPlane, PlaneFitter } from '../../../shared/geometry/plane.js';
import { cross, perpendicular } from '../../../shared/math/vec3.js';
import { CellTable } from '../fusion/cell-table.js';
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
const MIN_NEIGHBOURS = 9;
const MOST_NEIGHBOURS = 120;
/** The rings of a laser scan are lines, which fix no plane. A half disc at an edge has 0.53. */
const MIN_BREADTH = 0.35;
/** A neighbourhood that is thicker than this share of its reach is noise at that scale, or an edge. */
const MAX_THICKNESS = 0.16;

/** Fits a plane around each point, in the smallest neighbourhood that shows one, and lays the point into it. */
export function discsOf({ points, colors }: ColoredPoints, cellM: number): Discs {
  const count = points.length / 3;
  const discs = {
    points: points.slice(),
    colors,
    normals: new Float32Array(3 * count),
    radii: new Float32Array(count),
  };
  let open = Array.from({ length: count }, (_, point) => point);
  const thinnest = new Float32Array(count).fill(Number.POSITIVE_INFINITY);
  for (const [level, reachM] of REACHES.map((cells) => cells * cellM).entries()) {
    if (open.length === 0) break;
    const around = new Neighbourhood(points, reachM, (reachM / REACHES[0]) * (level > 0 ? 0.7 : 0));
    open = open.filter((point) => {
      const plane = around.fit(point);
      if (!plane) return true;
      const wasFitted = Number.isFinite(thinnest[point]);
      const thickness = plane.thickness / reachM;
      // Noise looks thinner from further off, and an edge does not.
      if (thickness < 0.75 * thinnest[point]) {
        const { normal, offset } = plane;
        const height =
          normal[0] * points[3 * point] +
          normal[1] * points[3 * point + 1] +
          normal[2] * points[3 * point + 2] -
          offset;
        for (let axis = 0; axis < 3; axis++) {
          discs.normals[3 * point + axis] = normal[axis];
          discs.points[3 * point + axis] =
            points[3 * point + axis] - (thickness < MAX_THICKNESS ? height * normal[axis] : 0);
        }
        if (!wasFitted) discs.radii[point] = Math.max(around.gapM, level > 0 ? 0.3 * reachM : 0);
        thinnest[point] = thickness;
      }
      return !wasFitted && thickness > MAX_THICKNESS;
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
    const count = this.gather(points[3 * point], points[3 * point + 1], points[3 * point + 2]);
    if (count < MIN_NEIGHBOURS) return null;
    fitter.reset();
    for (let k = 0; k < count; k++)
      fitter.add(points[3 * found[k]], points[3 * found[k] + 1], points[3 * found[k] + 2]);
    const plane = fitter.fit();
    this.gapM = 0.75 * this.reachM * Math.sqrt(Math.PI / count);
    return plane && this.breadthOf(plane, count) >= MIN_BREADTH ? plane : null;
  }

  private gather(x: number, y: number, z: number): number {
    const { points, reachM, found, firstInCell, nextInCell } = this;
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
    return count;
  }

  /** The neighbours' spread across their plane's narrower way, as a share of that along its wider. */
  private breadthOf({ normal, centre }: FittedPlane, count: number): number {
    const { points, found } = this;
    const across = perpendicular(normal);
    const along = cross(normal, across);
    let [uu, uv, vv] = [0, 0, 0];
    for (let k = 0; k < count; k++) {
      const x = points[3 * found[k]] - centre[0];
      const y = points[3 * found[k] + 1] - centre[1];
      const z = points[3 * found[k] + 2] - centre[2];
      const u = x * across[0] + y * across[1] + z * across[2];
      const v = x * along[0] + y * along[1] + z * along[2];
      uu += u * u;
      uv += u * v;
      vv += v * v;
    }
    const split = Math.sqrt((uu - vv) ** 2 + 4 * uv * uv);
    return Math.sqrt((uu + vv - split) / (uu + vv + split));
  }
}
