import { cornersOf, triangleNormalInto } from '../geometry/mesh.js';
import { MeshCache } from '../geometry/mesh-cache.js';
import { boundsOf, type Outline } from '../geometry/polygon.js';
import { Raster } from '../geometry/raster.js';
import { clamp } from '../math/scalar.js';
import { maxBy, sum } from '../math/statistics.js';
import { length, type Vec2, type Vec3 } from '../math/vec3.js';
import { floorYOf, shellOf, tagsInTheWay } from '../room/floor-map.js';
import { type Room, surfaceToWorld } from '../room/room.js';
import { worldToBox } from '../room/tags.js';
import { type Box, bottomOf, boxToWorld, reachAlong, topOf, yawOf } from './box.js';
import { clipToSlab, MIN_TOP_COSINE, TALLEST_FURNITURE_M } from './solids.js';

const CELL_M = 0.1;
const MAX_COLUMNS = 150_000;
const LAYER_M = 0.1;
/** The first layer also holds all that is below it, and the last all that is above. */
const LAYERS = 30;
/** What lies between these heights is in a person's way. */
export const BODY_M = { from: 0.1, to: 1.7 };

const blockedLayers = new MeshCache<Int32Array>();

/** The room as a 3D grid of free and blocked cells, turned to line up with its walls. */
export class SpaceGrid {
  /** The grid's own frame: its columns run along X and its rows along Z. */
  readonly frame: { centre: Vec3; yaw: number };
  /** Marks the columns where a person could be. */
  readonly floor: Raster;
  /** The distance field: from each column to the nearest one that is not free floor. */
  readonly clearance: Float32Array;
  /** The middle of the largest open space; null when no floor is known. */
  readonly openCentre: Vec3 | null;
  /** For each column, a bit for each blocked layer. */
  private readonly blocked: Int32Array;

  constructor(room: Room) {
    this.frame = { centre: [0, floorYOf(room), 0], yaw: mainYawOf(room) };
    const outlines = floorOutlines(room).map((outline) =>
      outline.map((ring) => ring.map(([x, z]) => this.toGrid([x, 0, z]))),
    );
    const bounds = boundsOf(outlines.length > 0 ? outlines.flat() : [[[0, 0]]]);
    const areaM2 = (bounds.max[0] - bounds.min[0]) * (bounds.max[1] - bounds.min[1]);
    this.floor = new Raster(bounds, Math.max(CELL_M, Math.sqrt(areaM2 / MAX_COLUMNS)), 1);
    for (const outline of outlines) this.floor.fill(outline);
    this.blocked = blockedLayers.get(room.mesh, shellOf(room), () => this.blockedBy(room));

    const body = layersBetween(BODY_M.from + 1e-6, BODY_M.to);
    for (let i = 0; i < this.blocked.length; i++) if (this.blocked[i] & body) this.floor.cells[i] = 0;
    for (const tag of tagsInTheWay(room)) {
      for (const i of this.columnsNear(tag, this.floor.cellM / 2)) this.floor.cells[i] = 0;
    }
    this.clearance = distanceField(this.floor);
    this.openCentre = this.findOpenCentre();
  }

  centreOf(column: number): Vec3 {
    const [x, z] = this.floor.centreOf(column);
    return boxToWorld(this.frame, [x, 0, z]);
  }

  /** True when a box touches no blocked cell. False leaves the question open, since cells are coarse. */
  isFree(box: Box): boolean {
    const [firstColumn, lastColumn, firstRow, lastRow] = this.rangeOf(box, 0);
    const { width, height } = this.floor;
    if (firstColumn < 0 || firstRow < 0 || lastColumn >= width || lastRow >= height) return false;
    const layers = layersBetween(bottomOf(box) - this.frame.centre[1], topOf(box) - this.frame.centre[1]);
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++)
        if (this.blocked[row * width + column] & layers) return false;
    }
    return true;
  }

  /** The columns whose centres are within `distance` of a box's footprint. */
  columnsNear(box: Box, distance: number): number[] {
    const [firstColumn, lastColumn, firstRow, lastRow] = this.rangeOf(box, distance);
    const { width, height } = this.floor;
    const columns: number[] = [];
    // The first column's centre and the step to the next, in the box's own frame.
    const [x0, , z0] = worldToBox(box, this.centreOf(0));
    const cos = this.floor.cellM * Math.cos(box.yaw - this.frame.yaw);
    const sin = this.floor.cellM * Math.sin(box.yaw - this.frame.yaw);
    for (let row = Math.max(0, firstRow); row <= Math.min(height - 1, lastRow); row++) {
      for (let column = Math.max(0, firstColumn); column <= Math.min(width - 1, lastColumn); column++) {
        const x = Math.max(0, Math.abs(x0 + column * cos - row * sin) - box.size[0] / 2);
        const z = Math.max(0, Math.abs(z0 + column * sin + row * cos) - box.size[2] / 2);
        if (x * x + z * z <= distance * distance) columns.push(row * width + column);
      }
    }
    return columns;
  }

  /** The nearest centre at which a box that is square to the grid starts on a cell's corner, and so blocks the fewest. */
  snap(box: Box): Vec3 {
    const { origin, cellM } = this.floor;
    const [x, z] = this.toGrid(box.centre).map((value, axis) => {
      const start = origin[axis] + reachAlong(box, this.frame.yaw + (axis === 0 ? Math.PI / 2 : 0));
      return start + cellM * Math.round((value - start) / cellM);
    });
    return boxToWorld(this.frame, [x, box.centre[1] - this.frame.centre[1], z]);
  }

  private toGrid(point: Vec3): Vec2 {
    const [x, , z] = worldToBox(this.frame, point);
    return [x, z];
  }

  private rangeOf(box: Box, margin: number): number[] {
    const { origin, cellM } = this.floor;
    const [x, z] = this.toGrid(box.centre);
    const across = margin + reachAlong(box, this.frame.yaw + Math.PI / 2);
    const along = margin + reachAlong(box, this.frame.yaw);
    const cell = (metres: number, axis: number): number => Math.floor((metres - origin[axis]) / cellM);
    return [cell(x - across, 0), cell(x + across, 0), cell(z - along, 1), cell(z + along, 1)];
  }

  private blockedBy({ mesh, surfaces }: Room): Int32Array {
    const blocked = new Int32Array(this.floor.cells.length);
    const { origin, cellM, width, height } = this.floor;
    const normal: Vec3 = [0, 0, 0];
    mesh.surfaceOfTriangle.forEach((surface, triangle) => {
      const label = surfaces[surface]?.label;
      if (label === 'floor') return;
      triangleNormalInto(mesh, triangle, normal);
      const isTop = label !== 'ceiling' && normal[1] > MIN_TOP_COSINE * length(normal);
      const corners = cornersOf(mesh, triangle).map((corner): Vec3 => {
        const [x, y, z] = worldToBox(this.frame, corner);
        return [(x - origin[0]) / cellM, y, (z - origin[1]) / cellM];
      });
      slices(corners, 2, height, (row, strip) =>
        slices(strip, 0, width, (column, piece) => {
          const [low, high] = extentOf(piece, 1);
          blocked[row * width + column] |= layersBetween(isTop && low < TALLEST_FURNITURE_M ? 0 : low, high);
        }),
      );
    });
    return blocked;
  }

  /** In an oblong room many columns are equally far from the walls, so the one nearest their middle is taken. */
  private findOpenCentre(): Vec3 | null {
    const widest = this.clearance.reduce((a, b) => Math.max(a, b), 0);
    if (widest === 0) return null;
    const best = [...this.clearance.keys()]
      .filter((i) => this.clearance[i] > widest - 1e-4)
      .map((i) => this.centreOf(i));
    const [x, z] = [0, 2].map((axis) => sum(best.map((point) => point[axis])) / best.length);
    return maxBy(best, (point) => -Math.hypot(point[0] - x, point[2] - z)) ?? null;
  }
}

function layersBetween(low: number, high: number): number {
  const first = clamp(Math.floor(low / LAYER_M), 0, LAYERS - 1);
  return (2 << clamp(Math.floor(high / LAYER_M), 0, LAYERS - 1)) - (1 << first);
}

function extentOf(polygon: Vec3[], axis: number): Vec2 {
  const extent: Vec2 = [polygon[0][axis], polygon[0][axis]];
  for (const point of polygon) {
    extent[0] = Math.min(extent[0], point[axis]);
    extent[1] = Math.max(extent[1], point[axis]);
  }
  return extent;
}

/** Cuts a polygon at the whole numbers of one axis. */
function slices(polygon: Vec3[], axis: number, count: number, visit: (index: number, slice: Vec3[]) => void): void {
  const [first, last] = extentOf(polygon, axis).map(Math.floor);
  for (let index = Math.max(0, first); index <= Math.min(count - 1, last); index++) {
    const slice = first === last ? polygon : clipToSlab(polygon, (point) => point[axis], index, index + 1);
    if (slice.length > 0) visit(index, slice);
  }
}

function floorOutlines({ plan, surfaces }: Room): Outline[] {
  if (plan.rooms.length > 0) return plan.rooms.map(({ outline }) => outline);
  return surfaces
    .filter(({ label, outline }) => label === 'floor' && outline.length > 0)
    .map((floor) =>
      floor.outline.map((ring) => ring.map((uv) => surfaceToWorld(floor, uv)).map(([x, , z]): Vec2 => [x, z])),
    );
}

/** The direction of the wall that the most wall area is parallel or square to. */
function mainYawOf({ surfaces }: Room): number {
  const walls = surfaces
    .filter(({ label }) => label === 'wall')
    .sort((a, b) => b.areaM2 - a.areaM2)
    .slice(0, 64);
  const support = (yaw: number): number =>
    sum(walls.map(({ normal, areaM2 }) => areaM2 * Math.cos(2 * (yawOf(normal) - yaw)) ** 64));
  return (
    maxBy(
      walls.map(({ normal }) => yawOf(normal)),
      support,
    ) ?? 0
  );
}

/** Euclidean, by passing each cell's nearest unmarked cell on to its neighbours. The raster's border is unmarked. */
function distanceField({ cells, width, cellM }: Raster): Float32Array {
  const nearest = Int32Array.from(cells.keys());
  const squared = Float32Array.from(cells, (cell) => (cell ? Number.POSITIVE_INFINITY : 0));
  for (const step of [1, -1, 1, -1]) {
    const neighbours = [-1, -width - 1, -width, -width + 1].map((offset) => step * offset);
    for (let i = step > 0 ? 0 : cells.length - 1; i >= 0 && i < cells.length; i += step) {
      if (!cells[i]) continue;
      for (const offset of neighbours) {
        const source = nearest[i + offset];
        if (cells[source] !== 0) continue;
        const apart = ((source % width) - (i % width)) ** 2 + (Math.floor(source / width) - Math.floor(i / width)) ** 2;
        if (apart >= squared[i]) continue;
        squared[i] = apart;
        nearest[i] = source;
      }
    }
  }
  return squared.map((value) => Math.sqrt(value) * cellM);
}
