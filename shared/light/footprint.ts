import { Box3, Matrix4, Ray, Vector3 } from 'three';
import type { DepthBuffer } from '../geometry/depth-buffer.js';
import { isInImage, type Lens, projectInto, resizeLens, unproject } from '../geometry/lens.js';
import { rigidToMatrix } from '../geometry/rigid-matrix.js';
import { transform, transformInto } from '../math/rigid.js';
import { clamp } from '../math/scalar.js';
import { scale, type Vec2, type Vec3 } from '../math/vec3.js';
import { NO_LIGHT_MARGIN_M, type UprightBox } from '../room/tags.js';
import type { Facets } from './facets.js';

const GRID_WIDTH = 320;
/** A depth that is this far from what its neighbours predict is the edge of a shadow. */
const STEP_M = 0.12;
/** In cells: how far from a shadow's edge a projector has handed over entirely, and from where it begins to. */
const SHADOW_FADE = { from: 1, to: 5 };
/** In cells, the same for a mask. */
const MASK_FADE = { from: 1.5, to: 12 };
/** Light that meets a surface at a low angle is smeared out, so between these sines it is handed over too. */
const GRAZING_FADE = { from: 0.22, to: 0.45 };
/** Something must be this far in front of a point to hide it. */
const HIDING_M = 0.008;
/** Where no other projector is better placed, this is enough to carry all the light. */
const LEAST_WEIGHT = 0.002;

export const SAMPLE_GRID = 28;

/** The point of the room that a projector's pixel lights, if the room's model has one there. */
function litPoint(reach: DepthBuffer, u: number, v: number): Vec3 | null {
  const ray = unproject(reach.lens, u, v);
  const depth = ray ? reach.depthAlong(ray) : Number.POSITIVE_INFINITY;
  return ray && Number.isFinite(depth) ? transform(reach.worldFromDevice, scale(ray, depth)) : null;
}

/** The points of the room under an even grid of a projector's pixels. */
export function sampleLitPoints(reach: DepthBuffer): Vector3[] {
  const { width, height } = reach.lens;
  const steps = Array.from({ length: SAMPLE_GRID + 1 }, (_, step) => step / SAMPLE_GRID);
  return steps
    .flatMap((y) => steps.map((x) => litPoint(reach, x * (width - 1), y * (height - 1))))
    .flatMap((point) => (point ? [new Vector3(...point)] : []));
}

/** The bilinear value at a place from 0 to 1 in a grid of cells. */
function sampleGrid(
  cells: ArrayLike<number>,
  { width, height }: Pick<Lens, 'width' | 'height'>,
  across: number,
  down: number,
): number {
  const x = clamp(across * width - 0.5, 0, width - 1.001);
  const y = clamp(down * height - 0.5, 0, height - 1.001);
  const at = Math.floor(y) * width + Math.floor(x);
  const below = at + width;
  const upper = cells[at] + (x % 1) * (cells[at + 1] - cells[at]);
  const lower = cells[below] + (x % 1) * (cells[below + 1] - cells[below]);
  return upper + (y % 1) * (lower - upper);
}

/** How well placed one projector is to light each part of its picture. */
export class Footprint {
  private readonly grid: Lens;
  /** In cells, to the nearest edge of a shadow. */
  private readonly clearances: Float32Array;

  /** In cells, to the nearest ray that meets a mask. */
  private readonly maskGaps: Float32Array | null = null;
  private readonly local: Vec3 = [0, 0, 0];

  constructor(
    readonly reach: DepthBuffer,
    private readonly facets: Facets,
    masks: UprightBox[],
  ) {
    const { lens } = reach;
    const columns = Math.min(GRID_WIDTH, lens.width);
    this.grid = resizeLens(lens, columns, Math.max(2, Math.round((columns * lens.height) / lens.width)));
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
    if (masks.length === 0) return;
    const tests = masks.map((mask) => maskTest(reach, mask));
    this.maskGaps = nearness.map((here, i) => {
      const ray = unproject(this.grid, i % width, Math.floor(i / width));
      return ray && tests.some((meets) => meets(ray, 1 / here)) ? 0 : MASK_FADE.to;
    });
    spreadDistances(this.maskGaps, width);
  }

  /** 0 where its light would meet a mask, whether on a surface or on the way there. */
  opennessAt(pixel: Vec2): number {
    return this.maskGaps ? clamp(this.cellsAt(this.maskGaps, pixel) - MASK_FADE.from, 0, 1) : 1;
  }

  /** The sine of the angle at which its light would meet a triangle at a point. It is negative on the back. */
  slantAt(point: Vec3, triangle: number): number {
    const from = this.reach.worldFromDevice.translation;
    const distance = Math.sqrt((from[0] - point[0]) ** 2 + (from[1] - point[1]) ** 2 + (from[2] - point[2]) ** 2);
    return this.facets.heightOf(from, triangle) / distance;
  }

  /** 1 for a point in its light and 0 in its shadow, with a texel between them. Writes where it is in the picture. */
  exposureAt(point: Vec3, seen: { pixel: Vec2; nearness: number }): number {
    const { reach, facets, local } = this;
    const { lens, pinhole, inverseDepth, triangles } = reach;
    transformInto(reach.deviceFromWorld, point[0], point[1], point[2], local);
    const [x, y, z] = local;
    if (!projectInto(lens, x, y, z, seen.pixel) || !isInImage(lens, seen.pixel[0], seen.pixel[1])) return 0;
    seen.nearness = 1 / z;
    const first = reach.texelBefore(x / z, y / z);
    const across = clamp((x / z) * pinhole.fx + pinhole.cx - (first % pinhole.width), 0, 1);
    const down = clamp((y / z) * pinhole.fy + pinhole.cy - Math.floor(first / pinhole.width), 0, 1);
    let exposure = 0;
    for (let corner = 0; corner < 4; corner++) {
      const at = first + (corner & 1) + (corner >> 1) * pinhole.width;
      if ((z - HIDING_M) * inverseDepth[at] > 1) {
        // Nearer is not enough, or a slanted surface would hide itself: the point must also be behind its plane.
        const triangle = triangles?.[at] ?? 0;
        const side = Math.sign(facets.heightOf(reach.worldFromDevice.translation, triangle));
        if (side * facets.heightOf(point, triangle) < -HIDING_M) continue;
      }
      exposure += (corner & 1 ? across : 1 - across) * (corner >> 1 ? down : 1 - down);
    }
    return exposure;
  }

  /** Falls to nothing at the edges of the image and of its shadows, so that other projectors take over gradually. */
  weightAt(pixel: Vec2, slant: number): number {
    const x = (pixel[0] + 0.5) / this.reach.lens.width;
    const y = (pixel[1] + 0.5) / this.reach.lens.height;
    const unmasked = this.maskGaps ? fadeIn(this.cellsAt(this.maskGaps, pixel), MASK_FADE) : 1;
    const clear = LEAST_WEIGHT + fadeIn(this.cellsAt(this.clearances, pixel), SHADOW_FADE);
    const square = (LEAST_WEIGHT + fadeIn(slant, GRAZING_FADE)) ** 2;
    return (x * (1 - x) * y * (1 - y)) ** 2 * clear * square * unmasked;
  }

  private cellsAt(cells: Float32Array, pixel: Vec2): number {
    const { width, height } = this.reach.lens;
    return sampleGrid(cells, this.grid, (pixel[0] + 0.5) / width, (pixel[1] + 0.5) / height);
  }
}

function fadeIn(value: number, { from, to }: { from: number; to: number }): number {
  const part = clamp((value - from) / (to - from), 0, 1);
  return part * part * (3 - 2 * part);
}

/** Whether a ray of the projector, given at z = 1, meets a box before it has gone as deep as the room. */
function maskTest(
  { worldFromDevice }: DepthBuffer,
  { centre, size, yaw }: UprightBox,
): (ray: Vec3, depth: number) => boolean {
  const boxFromDevice = new Matrix4()
    .makeRotationY(yaw)
    .setPosition(...centre)
    .invert()
    .multiply(rigidToMatrix(worldFromDevice));
  const box = new Box3().setFromCenterAndSize(new Vector3(), new Vector3(...size)).expandByScalar(NO_LIGHT_MARGIN_M);
  const beam = new Ray(new Vector3().applyMatrix4(boxFromDevice));
  const hit = new Vector3();
  return (ray, depth) => {
    beam.direction.fromArray(ray).transformDirection(boxFromDevice);
    if (box.containsPoint(beam.origin)) return true;
    return beam.intersectBox(box, hit) !== null && hit.distanceTo(beam.origin) < depth * Math.hypot(...ray);
  };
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
