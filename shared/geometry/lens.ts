import type { Vec2, Vec3 } from '../math/vec3.js';

/** A pinhole with two radial terms. +X is right, +Y down, +Z forward; the top-left pixel's centre is (0, 0). */
export interface Lens {
  width: number;
  height: number;
  fx: number;
  fy: number;
  cx: number;
  cy: number;
  k1: number;
  k2: number;
}

/** The squared radius at which the radial polynomial turns over. Points beyond it would fold back into the image. */
export function turningRadiusSquared({ k1, k2 }: Lens): number {
  const root = Math.sqrt(9 * k1 * k1 - 20 * k2) - 3 * k1;
  return root > 0 ? 2 / root : Number.POSITIVE_INFINITY;
}

/** Writes the pixel of a point in the device's frame. False when the lens cannot image it. */
export function projectInto(lens: Lens, x: number, y: number, z: number, pixel: Vec2): boolean {
  if (!(z > 0)) return false;
  const a = x / z;
  const b = y / z;
  const r2 = a * a + b * b;
  const gain = 1 + r2 * (lens.k1 + r2 * lens.k2);
  pixel[0] = lens.fx * a * gain + lens.cx;
  pixel[1] = lens.fy * b * gain + lens.cy;
  return r2 < turningRadiusSquared(lens);
}

export function project(lens: Lens, [x, y, z]: Vec3): Vec2 | null {
  const pixel: Vec2 = [0, 0];
  return projectInto(lens, x, y, z, pixel) ? pixel : null;
}

/** The point at z = 1 that a pixel sees, or null where the radial model has no inverse. */
export function unproject(lens: Lens, u: number, v: number): Vec3 | null {
  const a = (u - lens.cx) / lens.fx;
  const b = (v - lens.cy) / lens.fy;
  const distorted2 = a * a + b * b;
  let factor = 1;
  for (let iteration = 0; iteration < 30; iteration++) {
    const r2 = distorted2 * factor * factor;
    const miss = factor * (1 + r2 * (lens.k1 + r2 * lens.k2)) - 1;
    if (Math.abs(miss) < 1e-12)
      return r2 < turningRadiusSquared(lens) && factor > 0 ? [a * factor, b * factor, 1] : null;
    factor -= miss / (1 + r2 * (3 * lens.k1 + 5 * r2 * lens.k2));
  }
  return null;
}

export function isInImage({ width, height }: Lens, u: number, v: number): boolean {
  return u >= -0.5 && v >= -0.5 && u < width - 0.5 && v < height - 0.5;
}

/** The same optics in front of an image of another size. */
export function resizeLens(lens: Lens, width: number, height: number): Lens {
  const sx = width / lens.width;
  const sy = height / lens.height;
  const centre = { cx: (lens.cx + 0.5) * sx - 0.5, cy: (lens.cy + 0.5) * sy - 0.5 };
  return { ...lens, width, height, fx: lens.fx * sx, fy: lens.fy * sy, ...centre };
}

/** A lens without distortion, at the same pixel pitch, whose image contains all that `lens` covers. */
export function enclosingPinhole(lens: Lens): Lens {
  if (lens.k1 === 0 && lens.k2 === 0) return lens;
  const STEPS = 32;
  const us: number[] = [];
  const vs: number[] = [];
  for (let row = 0; row <= STEPS; row++) {
    for (let col = 0; col <= STEPS; col++) {
      const ray = unproject(lens, (col / STEPS) * lens.width - 0.5, (row / STEPS) * lens.height - 0.5);
      if (!ray) continue;
      us.push(ray[0] * lens.fx);
      vs.push(ray[1] * lens.fy);
    }
  }
  const cx = 0.5 - Math.min(...us);
  const cy = 0.5 - Math.min(...vs);
  const size = { width: Math.ceil(Math.max(...us) + cx + 1.5), height: Math.ceil(Math.max(...vs) + cy + 1.5) };
  return { ...lens, ...size, cx, cy, k1: 0, k2: 0 };
}

const rayTables = new WeakMap<Lens, Float32Array>();

/** x and y at z = 1 for every pixel; NaN where there is no ray. Computed once per lens object. */
export function rayTable(lens: Lens): Float32Array {
  const known = rayTables.get(lens);
  if (known) return known;
  const rays = new Float32Array(2 * lens.width * lens.height);
  for (let v = 0, at = 0; v < lens.height; v++) {
    for (let u = 0; u < lens.width; u++, at += 2) {
      const ray = unproject(lens, u, v);
      rays[at] = ray ? ray[0] : Number.NaN;
      rays[at + 1] = ray ? ray[1] : Number.NaN;
    }
  }
  rayTables.set(lens, rays);
  return rays;
}
