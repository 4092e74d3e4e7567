import type { Body, Capsule } from '../scene/body.js';
import { inner, intoDevice, minus, outer, unit } from '../vectors.js';
import { Imager, type Optics } from './optics.js';

/** No simulated camera has a pixel that looks further from its axis. */
const WIDEST_RADIUS_2 = 2.5;

/** People as one camera sees them: for each pixel that they cover, how far and how squarely. */
export class Figures {
  /** The covered pixels of the last drawing. */
  readonly pixels: number[] = [];
  /** 0 where no one is. */
  readonly depths: Float32Array;
  readonly facings: Float32Array;
  private readonly imager: Imager;
  private readonly directions: Float32Array;

  constructor(private readonly optics: Optics) {
    const { width, height } = optics;
    this.imager = new Imager(optics);
    this.depths = new Float32Array(width * height);
    this.facings = new Float32Array(width * height);
    this.directions = new Float32Array(2 * width * height).fill(Number.NaN);
    for (let pixel = 0; pixel < width * height; pixel++) {
      if (!this.imager.toDirection(pixel % width, Math.floor(pixel / width))) continue;
      this.directions[2 * pixel] = this.imager.x;
      this.directions[2 * pixel + 1] = this.imager.y;
    }
  }

  /** `behind` is the depth of the still room, which hides whatever is further away. */
  draw(bodies: Body[], behind?: Float32Array): void {
    for (const pixel of this.pixels) this.depths[pixel] = 0;
    this.pixels.length = 0;
    for (const { capsules } of bodies) for (const capsule of capsules) this.drawCapsule(capsule, behind);
  }

  private drawCapsule({ from, to, radius }: Capsule, behind?: Float32Array): void {
    const { width, height, stance, focalX, focalY, centreX, centreY } = this.optics;
    const [a, b] = [from, to].map((end) => intoDevice(stance, minus(end, stance.origin)));
    const nearest = Math.min(a[2], b[2]) - radius;
    if (nearest < 0.1) return;
    const isPinhole = this.optics.radial.every((term) => term === 0);
    const widest =
      Math.max(...[a, b].map(([x, y, z]) => Math.hypot(x, y) / z)) * (1 + radius / nearest) + radius / nearest;
    const squeeze = this.optics.radialBelow ? this.imager.bulgeAt(Math.min(widest * widest, WIDEST_RADIUS_2)) : 1;
    // A pinhole's bounds, widened for distortion and for the stretching of spheres off the axis.
    const span = (axis: 0 | 1, focal: number, centre: number, size: number): number[] => {
      const slopes = [a, b].map((end) => end[axis] / end[2]);
      const reach = (slope: number): number =>
        (radius / nearest) * Math.hypot(1, slope) +
        (isPinhole ? 0 : 0.05 * Math.abs(slope) ** 3 + 0.03 * Math.abs(slope));
      const low = Math.min(...slopes.map((slope) => Math.min(slope, squeeze * slope) - reach(slope)));
      const high = Math.max(...slopes.map((slope) => Math.max(slope, squeeze * slope) + reach(slope)));
      return [Math.max(0, Math.floor(centre + focal * low)), Math.min(size - 1, Math.ceil(centre + focal * high))];
    };
    const [left, right] = span(0, focalX, centreX, width);
    const [top, bottom] = span(1, focalY, centreY, height);
    const [ax, ay, az] = a;
    const [sx, sy, sz] = minus(b, a);
    const start2 = inner(a, a);
    const spine2 = sx * sx + sy * sy + sz * sz;
    const slab = unit(outer(a, b));
    const slabReach2 = (radius / nearest) ** 2;
    const startAlong = inner(a, [sx, sy, sz]);
    for (let row = top; row <= bottom; row++) {
      for (let pixel = row * width + left; pixel <= row * width + right; pixel++) {
        if (this.depths[pixel] > 0 && this.depths[pixel] < nearest) continue;
        const x = this.directions[2 * pixel];
        const y = this.directions[2 * pixel + 1];
        // Most of the bounds lie clear of the slab that holds the capsule, which is cheap to test.
        const aside = x * slab[0] + y * slab[1] + slab[2];
        const ray2 = x * x + y * y + 1;
        if (aside * aside > ray2 * slabReach2) continue;
        const raySpine = x * sx + y * sy + sz;
        const rayStart = x * ax + y * ay + az;
        // Where the ray enters the infinite cylinder picks the sphere of the capsule that it enters.
        const quadratic = ray2 * spine2 - raySpine * raySpine;
        const linear = rayStart * spine2 - raySpine * startAlong;
        const constant = (start2 - radius * radius) * spine2 - startAlong * startAlong;
        const discriminant = linear * linear - quadratic * constant;
        if (!(discriminant > 0)) continue;
        const entry = (linear - Math.sqrt(discriminant)) / quadratic;
        const share = Math.min(1, Math.max(0, (entry * raySpine - startAlong) / spine2));
        const cx = ax + share * sx;
        const cy = ay + share * sy;
        const cz = az + share * sz;
        const closest = (x * cx + y * cy + cz) / ray2;
        const halfChord2 = closest * closest - (cx * cx + cy * cy + cz * cz - radius * radius) / ray2;
        if (!(halfChord2 > 0)) continue;
        const depth = closest - Math.sqrt(halfChord2);
        if (depth >= (this.depths[pixel] || behind?.[pixel] || Number.POSITIVE_INFINITY)) continue;
        if (this.depths[pixel] === 0) this.pixels.push(pixel);
        this.depths[pixel] = depth;
        this.facings[pixel] = Math.sqrt(halfChord2 * ray2) / radius;
      }
    }
  }
}
