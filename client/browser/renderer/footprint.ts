import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { type Lens, resizeLens, unproject } from '../../../shared/geometry/lens.js';
import { transform } from '../../../shared/math/rigid.js';
import { clamp } from '../../../shared/math/statistics.js';
import { scale, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';

const GRID_WIDTH = 320;
/** A depth that is this far from what its neighbours predict is the edge of a shadow. */
const STEP_M = 0.12;
/** In cells: how far from a shadow's edge a projector has handed over entirely, and from where it begins to. */
const SHADOW_FADE = { from: 1.5, to: 12 };
/** Where no other projector is better placed, this is enough to carry all the light. */
const LEAST_WEIGHT = 0.002;

/** The point of the room that a projector's pixel lights, if the room's model has one there. */
export function litPoint(reach: DepthBuffer, u: number, v: number): Vec3 | null {
  const ray = unproject(reach.lens, u, v);
  const depth = ray ? reach.depthAlong(ray) : Number.POSITIVE_INFINITY;
  return ray && Number.isFinite(depth) ? transform(reach.worldFromDevice, scale(ray, depth)) : null;
}

/** Writes the bilinear value of `channels` numbers at a place from 0 to 1 in a grid of cells. */
export function sampleGrid(
  cells: ArrayLike<number>,
  { width, height }: Pick<Lens, 'width' | 'height'>,
  across: number,
  down: number,
  channels = 1,
  channel = 0,
): number {
  const x = clamp(across * width - 0.5, 0, width - 1.001);
  const y = clamp(down * height - 0.5, 0, height - 1.001);
  const at = channels * (Math.floor(y) * width + Math.floor(x)) + channel;
  const below = at + channels * width;
  const upper = cells[at] + (x % 1) * (cells[at + channels] - cells[at]);
  const lower = cells[below] + (x % 1) * (cells[below + channels] - cells[below]);
  return upper + (y % 1) * (lower - upper);
}

/** How well placed one projector is to light each part of its picture. */
export class Footprint {
  private readonly grid: Lens;
  /** In cells, to the nearest edge of a shadow. */
  private readonly clearances: Float32Array;

  constructor(readonly reach: DepthBuffer) {
    const { lens } = reach;
    this.grid = resizeLens(lens, GRID_WIDTH, Math.max(2, Math.round((GRID_WIDTH * lens.height) / lens.width)));
    const { width, height } = this.grid;
    const nearness = Float32Array.from({ length: width * height }, (_, i) => {
      const ray = unproject(this.grid, i % width, Math.floor(i / width));
      return ray ? reach.inverseDepthAlong(ray) : 0;
    });
    // Inverse depth is linear across a plane, however slanted.
    const bend = (i: number, step: number): number =>
      Math.abs(nearness[i - step] + nearness[i + step] - 2 * nearness[i]);
    this.clearances = nearness.map((here, i) => {
      const isInside = i % width > 0 && i % width < width - 1 && i > width && i < width * (height - 1);
      return isInside && Math.max(bend(i, 1), bend(i, width)) > STEP_M * here * here ? 0 : SHADOW_FADE.to;
    });
    spreadDistances(this.clearances, width);
  }

  /** Falls to nothing at the edges of the image and of its shadows, so that other projectors take over gradually. */
  weightAt([u, v]: Vec2): number {
    const x = (u + 0.5) / this.reach.lens.width;
    const y = (v + 0.5) / this.reach.lens.height;
    const { from, to } = SHADOW_FADE;
    const clear = clamp((sampleGrid(this.clearances, this.grid, x, y) - from) / (to - from), 0, 1);
    return (x * (1 - x) * y * (1 - y)) ** 2 * (LEAST_WEIGHT + clear * clear * (3 - 2 * clear));
  }
}

/** A chamfer distance transform, in place. */
function spreadDistances(cells: Float32Array, width: number): void {
  for (const step of [1, -1]) {
    for (let i = step > 0 ? 0 : cells.length - 1; i >= 0 && i < cells.length; i += step) {
      const column = i % width;
      const above = i - step * width;
      const hasRow = above >= 0 && above < cells.length;
      if (column - step >= 0 && column - step < width) cells[i] = Math.min(cells[i], cells[i - step] + 1);
      if (hasRow) cells[i] = Math.min(cells[i], cells[above] + 1);
      if (hasRow && column > 0) cells[i] = Math.min(cells[i], cells[above - 1] + Math.SQRT2);
      if (hasRow && column < width - 1) cells[i] = Math.min(cells[i], cells[above + 1] + Math.SQRT2);
    }
  }
}
