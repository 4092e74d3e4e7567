import { clamp } from '../math/scalar.js';
import type { Vec2 } from '../math/vec3.js';
import { OUTSIDE, OutlineRaster } from './outline-raster.js';
import { convexPockets, hullOf } from './pockets.js';
import { boundsOf, type Outline, type Ring } from './polygon.js';

/** A footprint may cross an edge by this much and still count as touching it. */
const TOUCH_M = 1e-9;
const RASTER_CELLS_PER_VERTEX = 2;
const RASTER_CELLS_ACROSS = { min: 48, max: 384 };
/** A bucket of the index is 8 x 8 raster cells. */
const BUCKET_SHIFT = 3;

/** A convex region that a footprint must stay out of: a pocket, or all that lies beyond one edge of the hull. */
interface Blocker {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
  /** For each edge, its outward normal and offset. */
  planes: Float64Array;
  /** x, y pairs. Empty for the unbounded side of a hull edge. */
  corners: Float64Array;
  /** The last query that tested it, since it may be listed in several buckets. */
  testedBy: number;
}

const cache = new WeakMap<Outline, Enclosure>();

/** The enclosure of an outline, prepared once. The outline must not change afterwards. */
export function enclosureOf(outline: Outline): Enclosure {
  let enclosure = cache.get(outline);
  if (!enclosure) {
    enclosure = new Enclosure(outline);
    cache.set(outline, enclosure);
  }
  return enclosure;
}

/** Exact containment: a footprint is in an outline when it is in the outline's hull and enters none of the hull's pockets. */
export class Enclosure {
  readonly hull: Ring;
  readonly pockets: Ring[];
  private readonly raster: OutlineRaster;
  private readonly buckets: Blocker[][];
  private readonly bucketColumns: number;
  private queries = 0;

  constructor(outline: Outline) {
    const points = outline.flat();
    this.hull = hullOf(points);
    this.pockets = convexPockets(outline, this.hull).filter((pocket) => pocket.length > 2);
    const across = clamp(RASTER_CELLS_PER_VERTEX * points.length, RASTER_CELLS_ACROSS.min, RASTER_CELLS_ACROSS.max);
    this.raster = new OutlineRaster(outline, across);
    this.bucketColumns = (this.raster.columns >> BUCKET_SHIFT) + 1;
    this.buckets = Array.from({ length: this.bucketColumns * ((this.raster.rows >> BUCKET_SHIFT) + 1) }, () => []);
    this.hull.forEach((from, i) => {
      const to = this.hull[(i + 1) % this.hull.length];
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) >= TOUCH_M) this.index([from, to], planeOf(to, from), []);
    });
    for (const pocket of this.pockets) {
      const planes = pocket.flatMap((from, i) => planeOf(from, pocket[(i + 1) % pocket.length]));
      this.index(pocket, planes, pocket.flat());
    }
  }

  /** Whether a convex footprint, wound either way, lies within the outline. It may touch the edge. */
  contains(footprint: readonly Vec2[]): boolean {
    const { raster } = this;
    const { left, bottom, cellsPerMetre, columns, rows, cells } = raster;
    let minX = Number.POSITIVE_INFINITY;
    let minY = minX;
    let maxX = Number.NEGATIVE_INFINITY;
    let maxY = maxX;
    for (let i = 0; i < footprint.length; i++) {
      const x = footprint[i][0];
      const y = footprint[i][1];
      const column = (x - left) * cellsPerMetre;
      const row = (y - bottom) * cellsPerMetre;
      if (!(column >= 0 && column < columns && row >= 0 && row < rows)) return false;
      if (cells[(row | 0) * columns + (column | 0)] === OUTSIDE) return false;
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
    }
    if (footprint.length === 0 || this.hull.length < 3) return false;
    const column0 = ((minX - left) * cellsPerMetre) | 0;
    const column1 = ((maxX - left) * cellsPerMetre) | 0;
    const row0 = ((minY - bottom) * cellsPerMetre) | 0;
    const row1 = ((maxY - bottom) * cellsPerMetre) | 0;
    if (raster.isAllInside(column0, row0, column1, row1)) return true;

    const query = ++this.queries;
    for (let row = row0 >> BUCKET_SHIFT; row <= row1 >> BUCKET_SHIFT; row++) {
      for (let column = column0 >> BUCKET_SHIFT; column <= column1 >> BUCKET_SHIFT; column++) {
        const bucket = this.buckets[row * this.bucketColumns + column];
        for (let i = 0; i < bucket.length; i++) {
          const blocker = bucket[i];
          if (blocker.testedBy === query) continue;
          blocker.testedBy = query;
          if (blocker.minX > maxX || blocker.maxX < minX || blocker.minY > maxY || blocker.maxY < minY) continue;
          if (!hasSeparatingPlane(blocker.planes, footprint) && !hasSeparatingEdge(footprint, blocker.corners))
            return false;
        }
      }
    }
    return true;
  }

  private index(extent: Ring, planes: number[], corners: number[]): void {
    const { left, bottom, cellsPerMetre, columns, rows } = this.raster;
    const { min, max } = boundsOf([extent]);
    // A footprint that is wholly beyond the hull has passed the raster only if it is within two cells of it.
    const pad = corners.length === 0 ? 2 / cellsPerMetre : -TOUCH_M;
    const [minX, minY, maxX, maxY] = [min[0] - pad, min[1] - pad, max[0] + pad, max[1] + pad];
    const blocker = {
      minX,
      minY,
      maxX,
      maxY,
      planes: Float64Array.from(planes),
      corners: Float64Array.from(corners),
      testedBy: 0,
    };
    const bucketOf = (metres: number, cells: number): number =>
      clamp(metres * cellsPerMetre, 0, cells - 1) >> BUCKET_SHIFT;
    const [firstColumn, lastColumn] = [min[0] - Math.abs(pad), max[0] + Math.abs(pad)].map((x) =>
      bucketOf(x - left, columns),
    );
    const [firstRow, lastRow] = [min[1] - Math.abs(pad), max[1] + Math.abs(pad)].map((y) => bucketOf(y - bottom, rows));
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++)
        this.buckets[row * this.bucketColumns + column].push(blocker);
    }
  }
}

/** The normal to the right of an edge, and its offset. An edge too short to have a direction separates nothing. */
function planeOf([x0, y0]: Vec2, [x1, y1]: Vec2): number[] {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < TOUCH_M) return [0, 0, 1];
  const [nx, ny] = [(y1 - y0) / length, (x0 - x1) / length];
  return [nx, ny, nx * x0 + ny * y0];
}

function hasSeparatingPlane(planes: Float64Array, footprint: readonly Vec2[]): boolean {
  for (let at = 0; at < planes.length; at += 3) {
    const limit = planes[at + 2] - TOUCH_M;
    let i = 0;
    while (i < footprint.length && planes[at] * footprint[i][0] + planes[at + 1] * footprint[i][1] >= limit) i++;
    if (i === footprint.length) return true;
  }
  return false;
}

function hasSeparatingEdge(footprint: readonly Vec2[], corners: Float64Array): boolean {
  if (corners.length === 0) return false;
  const count = footprint.length;
  let twiceArea = 0;
  for (let i = 2; i < count; i++) {
    const origin = footprint[0];
    twiceArea +=
      (footprint[i - 1][0] - origin[0]) * (footprint[i][1] - origin[1]) -
      (footprint[i - 1][1] - origin[1]) * (footprint[i][0] - origin[0]);
  }
  const outwards = twiceArea < 0 ? -1 : 1;
  for (let i = 0, previous = count - 1; i < count; previous = i++) {
    const x = footprint[i][0];
    const y = footprint[i][1];
    const nx = outwards * (y - footprint[previous][1]);
    const ny = outwards * (footprint[previous][0] - x);
    const length = Math.sqrt(nx * nx + ny * ny);
    if (length < TOUCH_M) continue;
    let at = 0;
    while (at < corners.length && nx * (corners[at] - x) + ny * (corners[at + 1] - y) >= -TOUCH_M * length) at += 2;
    if (at === corners.length) return true;
  }
  return false;
}
