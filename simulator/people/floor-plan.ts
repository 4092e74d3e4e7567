import { gapTo, type RoomLayout } from '../scene/solids.js';
import { between, minus, norm, type Vector } from '../vectors.js';

const CELL_M = 0.1;
const BODY_RADIUS_M = 0.2;
const BODY_HEIGHTS_M = [0.3, 0.45, 0.7, 1.4];

/** Where a person can stand, and how they get there. */
export class FloorPlan {
  readonly places: Vector[] = [];
  private readonly indexByCell = new Map<string, number>();

  constructor({ footprint, solids }: RoomLayout, bodyRadius = BODY_RADIUS_M) {
    const [xs, zs] = [0, 1].map((axis) => footprint.map((corner) => Math.round(corner[axis] / CELL_M)));
    for (let i = Math.min(...xs); i <= Math.max(...xs); i++) {
      for (let k = Math.min(...zs); k <= Math.max(...zs); k++) {
        const [x, z] = [i * CELL_M, k * CELL_M];
        const isFree = solids.every((solid) => BODY_HEIGHTS_M.every((y) => gapTo(solid, [x, y, z]) > bodyRadius));
        if (isFree && encloses(footprint, x, z)) this.indexByCell.set(`${i},${k}`, this.places.push([x, 0, z]) - 1);
      }
    }
  }

  nearest(point: Vector): Vector {
    return this.places.reduce((best, place) => (norm(minus(place, point)) < norm(minus(best, point)) ? place : best));
  }

  /** The corners of a walk between two points, or null when furniture blocks every way. */
  route(from: Vector, to: Vector): Vector[] | null {
    const [start, goal] = [this.nearest(from), this.nearest(to)];
    const cameFrom = new Map<Vector, Vector>([[start, start]]);
    for (const place of cameFrom.keys()) {
      for (const [dx, dz] of [
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ]) {
        const next = this.placeAt([place[0] + dx * CELL_M, 0, place[2] + dz * CELL_M]);
        if (next && !cameFrom.has(next)) cameFrom.set(next, place);
      }
    }
    if (!cameFrom.has(goal)) return null;
    const corners = [to];
    for (let place = goal; place !== start; ) {
      const previous = cameFrom.get(place) as Vector;
      if (!this.isClear(corners[0], previous)) corners.unshift(place);
      place = previous;
    }
    return [from, ...corners];
  }

  private placeAt([x, , z]: Vector): Vector | undefined {
    return this.places[this.indexByCell.get(`${Math.round(x / CELL_M) + 0},${Math.round(z / CELL_M) + 0}`) ?? -1];
  }

  private isClear(from: Vector, to: Vector): boolean {
    const steps = Math.ceil((2 * norm(minus(to, from))) / CELL_M);
    return Array.from({ length: steps }, (_, step) => between(from, to, (step + 0.5) / steps)).every((point) =>
      this.placeAt(point),
    );
  }
}

function encloses(footprint: RoomLayout['footprint'], x: number, z: number): boolean {
  const crossings = footprint.filter(([x0, z0], i) => {
    const [x1, z1] = footprint[(i + 1) % footprint.length];
    return z0 > z !== z1 > z && x < x0 + ((z - z0) / (z1 - z0)) * (x1 - x0);
  });
  return crossings.length % 2 === 1;
}
