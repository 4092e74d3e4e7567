import type { Lens } from '../../../shared/geometry/lens.js';
import { rayTable } from '../../../shared/geometry/lens.js';
import { type Rigid, transform } from '../../../shared/math/rigid.js';
import type { Vec3 } from '../../../shared/math/vec3.js';

/** Well beyond the room model's own error. */
const MIN_CHANGE_M = 0.15;
const STILL_M = 0.06;
const STILL = { glances: 4, seconds: 8 };
/** About the side of a chair. */
const MIN_AREA_M2 = 0.15;
/** A child who sits on the floor. */
const MIN_BODY_AREA_M2 = 0.1;
const PLAYER_RADIUS_M = 1;

/** Notices, from one sensor's glances, that things have left or arrived and stay so. */
export class FurnitureWatch {
  /** For each pixel, the nearest and the farthest of the room model around it, so that edges count for nothing. */
  private readonly nearest: Float32Array;
  private readonly farthest: Float32Array;
  private readonly stillDepth: Float32Array;
  private readonly stillSince: Float64Array;
  private readonly stillGlances: Uint32Array;

  /** `expected` is the depth of the room model, with 0 where it has no surface. */
  constructor(
    private readonly lens: Lens,
    private readonly worldFromSensor: Rigid,
    expected: Float32Array,
  ) {
    const { width, height } = lens;
    [this.nearest, this.farthest, this.stillDepth] = [0, 1, 2].map(() => new Float32Array(expected.length));
    this.stillSince = new Float64Array(expected.length);
    this.stillGlances = new Uint32Array(expected.length);
    for (let v = 1; v < height - 1; v++) {
      for (let i = v * width + 1; i < (v + 1) * width - 1; i++) {
        const around = [-width, 0, width].flatMap((row) => [-1, 0, 1].map((column) => expected[i + row + column]));
        [this.nearest[i], this.farthest[i]] = [Math.min(...around), Math.max(...around)];
      }
    }
  }

  /** The area that has changed, across the line of sight, or 0 while it is too small to matter. */
  look(depth: Float32Array, time: number, heads: Vec3[]): number {
    const { lens, nearest, farthest, stillDepth, stillSince, stillGlances } = this;
    let area = 0;
    for (let i = 0; i < depth.length; i++) {
      const z = depth[i];
      const hasLeft = z > farthest[i] + MIN_CHANGE_M;
      // Only something that has arrived can be a player.
      const isChanged =
        nearest[i] > 0 && z > 0 && (hasLeft || (z < nearest[i] - MIN_CHANGE_M && !this.isBody(i, z, heads)));
      if (!isChanged || Math.abs(z - stillDepth[i]) > STILL_M) {
        stillDepth[i] = isChanged ? z : 0;
        stillSince[i] = time;
        stillGlances[i] = 0;
      } else if (++stillGlances[i] >= STILL.glances && time - stillSince[i] >= STILL.seconds) {
        area += Math.min(z, nearest[i]) ** 2 / (lens.fx * lens.fy);
      }
    }
    return area >= MIN_AREA_M2 ? area : 0;
  }

  /** Whether one image shows something the size of a child, moving or not, where the room model has nothing. */
  hasArrival(depth: Float32Array): boolean {
    const { lens, nearest } = this;
    const add = (area: number, z: number, i: number): number =>
      z > 0 && z < nearest[i] - MIN_CHANGE_M ? area + z ** 2 / (lens.fx * lens.fy) : area;
    return depth.reduce(add, 0) >= MIN_BODY_AREA_M2;
  }

  private isBody(pixel: number, z: number, heads: Vec3[]): boolean {
    if (heads.length === 0) return false;
    const rays = rayTable(this.lens);
    const point = transform(this.worldFromSensor, [rays[2 * pixel] * z, rays[2 * pixel + 1] * z, z]);
    return heads.some((head) => Math.hypot(head[0] - point[0], head[2] - point[2]) < PLAYER_RADIUS_M);
  }
}
