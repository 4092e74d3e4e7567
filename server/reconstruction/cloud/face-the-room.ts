import { boxAround } from '../../../shared/geometry/mesh.js';
import { spreadDirections } from '../../../shared/math/directions.js';
import { pointAt, type Vec3 } from '../../../shared/math/vec3.js';
import { along } from '../fusion/flat-view.js';
import type { EvenCloud } from '../fusion/surfels.js';
import type { Box } from './thin.js';

const CELL_SPACINGS = 3;
const MAX_CELLS = 6e6;
const PLACES_PER_SIDE = 7;
const MOST_VIEWPOINTS = 60;
const PROBE_RAYS = spreadDirections(120);
const VOTING_RAYS = 5000;
/** Of the best viewpoint's worth. Places out of doors and under tables are worth far less. */
const MIN_WORTH = 0.45;
const SAME_SHEET_COSINE = 0.6;

/**
 * Turns each normal to the side from which it is seen. The viewpoints are the places with most of the cloud around them
 * and room to stand. What none of them sees agrees with its neighbours. It does not need to know which way is up.
 */
export function faceTheRoom(cloud: EvenCloud, bulk: Box): void {
  const grid = new SheetGrid(cloud);
  const places = Array.from({ length: PLACES_PER_SIDE ** 3 }, (_, i) => {
    const steps = [
      i % PLACES_PER_SIDE,
      Math.floor(i / PLACES_PER_SIDE) % PLACES_PER_SIDE,
      Math.floor(i / PLACES_PER_SIDE ** 2),
    ];
    const eye = steps.map(
      (step, axis) => bulk.min[axis] + ((step + 0.5) / PLACES_PER_SIDE) * (bulk.max[axis] - bulk.min[axis]),
    ) as Vec3;
    const hits = PROBE_RAYS.flatMap((ray) => grid.cast(eye, ray)?.distance ?? []);
    return { eye, worth: (hits.length / PROBE_RAYS.length) ** 4 * Math.min(0.6, ...hits) };
  }).sort((a, b) => b.worth - a.worth);
  const good = places.filter(({ worth }) => worth >= MIN_WORTH * places[0].worth);
  const viewpoints = good.filter((_, i) => i % Math.ceil(good.length / MOST_VIEWPOINTS) === 0);

  const { points, normals } = cloud;
  const votes = new Float32Array(points.length / 3);
  const rays = spreadDirections(VOTING_RAYS);
  for (const { eye } of viewpoints)
    for (const ray of rays) {
      const hit = grid.cast(eye, ray);
      // A ray that grazes a surface may have met either side of it.
      if (hit) votes[hit.leader] -= along(ray, normals, hit.leader) ** 3;
    }
  grid.spread(votes);
  for (let point = 0; point < votes.length; point++) {
    const leader = grid.leaderOf(point);
    const agreement = along(pointAt(normals, leader), normals, point);
    const towardsEye = (): number =>
      along(viewpoints[0].eye, normals, point) - along(pointAt(points, point), normals, point);
    const neighbourly =
      Math.abs(agreement) > SAME_SHEET_COSINE ? agreement * votes[leader] : grid.opinionAround(point, votes);
    grid.signs[point] = Math.sign(neighbourly || towardsEye()) || 1;
  }
  for (let i = 0; i < normals.length; i++) normals[i] *= grid.signs[Math.floor(i / 3)];
}

/** A coarse grid, in which the first point of each cell leads the rest. */
class SheetGrid {
  readonly signs: Int8Array;
  private readonly cellM: number;
  private readonly min: Vec3;
  private readonly sides: Vec3;
  private readonly leaders: Int32Array;
  private readonly steps: number[];

  constructor(private readonly cloud: EvenCloud) {
    const { min, max } = boxAround(cloud.points);
    const volume = (max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2]);
    this.cellM = Math.max(CELL_SPACINGS * cloud.spacing, Math.cbrt(volume / MAX_CELLS));
    this.min = min.map((value) => value - 1.5 * this.cellM) as Vec3;
    this.sides = max.map((value, axis) => Math.ceil((value - this.min[axis]) / this.cellM) + 2) as Vec3;
    const [width, height, depth] = this.sides;
    this.leaders = new Int32Array(width * height * depth).fill(-1);
    this.signs = new Int8Array(cloud.points.length / 3);
    for (let point = this.signs.length - 1; point >= 0; point--) this.leaders[this.cellOf(point)] = point;
    this.steps = Array.from(
      { length: 27 },
      (_, k) => (k % 3) - 1 + width * ((Math.floor(k / 3) % 3) - 1 + height * (Math.floor(k / 9) - 1)),
    );
  }

  leaderOf(point: number): number {
    return this.leaders[this.cellOf(point)];
  }

  cast(eye: Vec3, ray: Vec3): { leader: number; distance: number } | null {
    const { min, cellM, leaders } = this;
    const [width, height, depth] = this.sides;
    const STEP = 0.5;
    let [x, y, z] = [(eye[0] - min[0]) / cellM, (eye[1] - min[1]) / cellM, (eye[2] - min[2]) / cellM];
    for (let steps = 0; x >= 0 && y >= 0 && z >= 0 && x < width && y < height && z < depth; steps++) {
      const leader = leaders[(x | 0) + width * ((y | 0) + height * (z | 0))];
      if (leader >= 0) return { leader, distance: steps * STEP * cellM };
      x += STEP * ray[0];
      y += STEP * ray[1];
      z += STEP * ray[2];
    }
    return null;
  }

  /** What the leaders nearby that lie in the same sheet say of a point's normal. */
  opinionAround(point: number, votes: Float32Array): number {
    const { normals } = this.cloud;
    const normal = pointAt(normals, point);
    const cell = this.cellOf(point);
    let opinion = 0;
    for (const step of this.steps) {
      const other = this.leaders[cell + step];
      const agreement = other >= 0 ? along(normal, normals, other) : 0;
      if (Math.abs(agreement) > SAME_SHEET_COSINE) opinion += agreement * votes[other];
    }
    return opinion;
  }

  /** Evens out the leaders' votes, and carries them along each sheet into what no ray reached. */
  spread(votes: Float32Array): void {
    const all = this.leaders.filter((leader) => leader >= 0);
    const evened = Float32Array.from(all, (leader) => this.opinionAround(leader, votes));
    for (const [i, leader] of all.entries()) votes[leader] = evened[i];
    const queue = [...all.filter((leader) => votes[leader] !== 0)];
    for (const leader of queue)
      for (const step of this.steps) {
        const other = this.leaders[this.cellOf(leader) + step];
        if (!(other >= 0) || votes[other] !== 0) continue;
        votes[other] = Math.sign(this.opinionAround(other, votes)) * 0.01;
        if (votes[other] !== 0) queue.push(other);
      }
  }

  private cellOf(point: number): number {
    const { min, cellM, sides } = this;
    const { points } = this.cloud;
    const index = (axis: number): number => Math.floor((points[3 * point + axis] - min[axis]) / cellM);
    return index(0) + sides[0] * (index(1) + sides[1] * index(2));
  }
}
