import type { Vec3 } from '../../../shared/math/vec3.js';
import type { ShapeBuilder } from './shape-builder.js';

export const MAX_POINTS = 30_000_000;
export const MAX_HEADER_BYTES = 1 << 20;
const MIN_POINTS = 100;

export interface FileCloud {
  /** xyz from `origin`, so that single precision holds a surveyor's coordinates too. */
  points: Float32Array;
  origin: Vec3;
  /** sRGB. */
  colors: Uint8Array | null;
}

/** The text in which a header is looked for, with one character for each byte. */
export const headerOf = (bytes: Buffer): string => bytes.toString('latin1', 0, MAX_HEADER_BYTES);

/** Collects a file's points, without those that are no reading. */
export class CloudBuilder {
  private readonly points: Float32Array;
  private readonly colors: Uint8ClampedArray | null;
  private origin: Vec3 = [0, 0, 0];
  private at = 0;

  static expect(count: number, shape: ShapeBuilder): void {
    if (count > MAX_POINTS)
      shape.refuse(
        `has ${count} points, and the limit is ${MAX_POINTS}. Subsample it to 1 cm first, with CloudCompare for one.`,
      );
  }

  constructor(
    count: number,
    hasColors: boolean,
    private readonly shape: ShapeBuilder,
  ) {
    this.points = new Float32Array(3 * count);
    this.colors = hasColors ? new Uint8ClampedArray(3 * count) : null;
  }

  add(x: number, y: number, z: number, red: number, green: number, blue: number): void {
    // Scanners write a missing reading as NaN or as zeros.
    if (!(Math.abs(x) + Math.abs(y) + Math.abs(z) < 1e12) || (x === 0 && y === 0 && z === 0)) return;
    if (this.at === 0) this.origin = [x, y, z];
    const { points, colors, origin, at } = this;
    points[at] = x - origin[0];
    points[at + 1] = y - origin[1];
    points[at + 2] = z - origin[2];
    if (colors) {
      colors[at] = red;
      colors[at + 1] = green;
      colors[at + 2] = blue;
    }
    this.at += 3;
  }

  finish(): FileCloud {
    const { points, colors, origin, at } = this;
    if (at < 3 * MIN_POINTS)
      this.shape.refuse(`has no faces, and only ${at / 3} points, which are too few for a room.`);
    return { points: points.subarray(0, at), origin, colors: colors && new Uint8Array(colors.buffer, 0, at) };
  }
}
