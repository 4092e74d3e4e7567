import { radians } from '../math/scalar.js';
import type { Vec2, Vec3 } from '../math/vec3.js';

/**
 * A pinhole with OpenCV's rational model of distortion, under OpenCV's names. +X is right, +Y down, +Z forward; the top-left
 * pixel's centre is (0, 0). A term that is left out is zero, and projectors have only `k1` and `k2`.
 */
export interface Lens {
  width: number;
  height: number;
  fx: number;
  fy: number;
  cx: number;
  cy: number;
  /** The radial gain is (1 + k1 r² + k2 r⁴ + k3 r⁶) / (1 + k4 r² + k5 r⁴ + k6 r⁶). */
  k1: number;
  k2: number;
  k3?: number;
  k4?: number;
  k5?: number;
  k6?: number;
  /** Tangential. */
  p1?: number;
  p2?: number;
}

export type LensTerm = Exclude<keyof Lens, 'width' | 'height'>;

/** The power of the radius by which each term of distortion moves a point, as a share of that radius. */
const POWER_OF_TERM = { k1: 2, k2: 4, k3: 6, k4: 2, k5: 4, k6: 6, p1: 1, p2: 1 };
/** Where a lens turns over is looked for out to this angle from its axis, in this many steps. */
const TURN_SEARCH = { angle: radians(88), steps: 1760 };
const NEWTON = { iterations: 30, tolerance: 1e-12 };

/** Whether it needs more than `k1` and `k2`. Lenses that do not are quicker to work with. */
export const hasHigherTerms = ({ k3, k4, k5, k6, p1, p2 }: Lens): boolean => Boolean(k3 || k4 || k5 || k6 || p1 || p2);

export function withoutDistortion({ width, height, fx, fy, cx, cy }: Lens): Lens {
  return { width, height, fx, fy, cx, cy, k1: 0, k2: 0 };
}

function gainAt({ k1, k2, k3 = 0, k4 = 0, k5 = 0, k6 = 0 }: Lens, r2: number): number {
  return (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
}

/** The derivative of the gain by the squared radius. */
function gainSlopeAt({ k1, k2, k3 = 0, k4 = 0, k5 = 0, k6 = 0 }: Lens, r2: number, gain: number): number {
  const above = k1 + r2 * (2 * k2 + 3 * r2 * k3);
  const below = k4 + r2 * (2 * k5 + 3 * r2 * k6);
  return (above - gain * below) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
}

const turningRadii = new WeakMap<Lens, number>();

function searchTurningRadiusSquared(lens: Lens): number {
  let [reached, imaged] = [0, 0];
  for (let step = 1; step <= TURN_SEARCH.steps; step++) {
    const radius = Math.tan((step / TURN_SEARCH.steps) * TURN_SEARCH.angle);
    const next = radius * gainAt(lens, radius * radius);
    if (!(next > imaged)) break;
    [reached, imaged] = [radius, next];
  }
  turningRadii.set(lens, reached * reached);
  return reached * reached;
}

/** The squared radius at which radial distortion turns over. Points beyond it would fold back into the image. */
export function turningRadiusSquared(lens: Lens): number {
  if (hasHigherTerms(lens)) return turningRadii.get(lens) ?? searchTurningRadiusSquared(lens);
  return twoTermTurningRadiusSquared(lens);
}

function twoTermTurningRadiusSquared({ k1, k2 }: Lens): number {
  const root = Math.sqrt(9 * k1 * k1 - 20 * k2) - 3 * k1;
  return root > 0 ? 2 / root : Number.POSITIVE_INFINITY;
}

/** Writes the pixel of a point in the device's frame. False when the lens cannot image it. */
export function projectInto(lens: Lens, x: number, y: number, z: number, pixel: Vec2): boolean {
  if (!(z > 0)) return false;
  const a = x / z;
  const b = y / z;
  if (hasHigherTerms(lens)) return projectWithAllTerms(lens, a, b, pixel);
  const r2 = a * a + b * b;
  const gain = 1 + r2 * (lens.k1 + r2 * lens.k2);
  pixel[0] = lens.fx * a * gain + lens.cx;
  pixel[1] = lens.fy * b * gain + lens.cy;
  return r2 < twoTermTurningRadiusSquared(lens);
}

function projectWithAllTerms(lens: Lens, a: number, b: number, pixel: Vec2): boolean {
  const { p1 = 0, p2 = 0 } = lens;
  const r2 = a * a + b * b;
  const gain = gainAt(lens, r2);
  pixel[0] = lens.fx * (a * gain + 2 * p1 * a * b + p2 * (r2 + 2 * a * a)) + lens.cx;
  pixel[1] = lens.fy * (b * gain + 2 * p2 * a * b + p1 * (r2 + 2 * b * b)) + lens.cy;
  return r2 < turningRadiusSquared(lens);
}

export function project(lens: Lens, [x, y, z]: Vec3): Vec2 | null {
  const pixel: Vec2 = [0, 0];
  return projectInto(lens, x, y, z, pixel) ? pixel : null;
}

/** The point at z = 1 that a pixel sees, or null where the distortion has no inverse. */
export function unproject(lens: Lens, u: number, v: number): Vec3 | null {
  const a = (u - lens.cx) / lens.fx;
  const b = (v - lens.cy) / lens.fy;
  if (hasHigherTerms(lens)) return undistortAllTerms(lens, a, b);
  const distorted2 = a * a + b * b;
  let factor = 1;
  for (let iteration = 0; iteration < NEWTON.iterations; iteration++) {
    const r2 = distorted2 * factor * factor;
    const miss = factor * (1 + r2 * (lens.k1 + r2 * lens.k2)) - 1;
    if (Math.abs(miss) < NEWTON.tolerance)
      return r2 < twoTermTurningRadiusSquared(lens) && factor > 0 ? [a * factor, b * factor, 1] : null;
    factor -= miss / (1 + r2 * (3 * lens.k1 + 5 * r2 * lens.k2));
  }
  return null;
}

/** Newton's method in both axes. It starts on the optical axis, and shortens any step that would cross the turn. */
function undistortAllTerms(lens: Lens, seenA: number, seenB: number): Vec3 | null {
  const { p1 = 0, p2 = 0 } = lens;
  const limit = turningRadiusSquared(lens);
  let a = 0;
  let b = 0;
  for (let iteration = 0; iteration < NEWTON.iterations; iteration++) {
    const r2 = a * a + b * b;
    const gain = gainAt(lens, r2);
    const missA = a * gain + 2 * p1 * a * b + p2 * (r2 + 2 * a * a) - seenA;
    const missB = b * gain + 2 * p2 * a * b + p1 * (r2 + 2 * b * b) - seenB;
    if (Math.abs(missA) + Math.abs(missB) < NEWTON.tolerance) return [a, b, 1];
    const slope = 2 * gainSlopeAt(lens, r2, gain);
    const aa = gain + a * a * slope + 2 * p1 * b + 6 * p2 * a;
    const bb = gain + b * b * slope + 2 * p2 * a + 6 * p1 * b;
    const ab = a * b * slope + 2 * p1 * a + 2 * p2 * b;
    const stepA = (ab * missB - bb * missA) / (aa * bb - ab * ab);
    const stepB = (ab * missA - aa * missB) / (aa * bb - ab * ab);
    let share = 1;
    while (share > 0 && (a + share * stepA) ** 2 + (b + share * stepB) ** 2 >= limit) share /= 2;
    a += share * stepA;
    b += share * stepB;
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

/** The lens whose every pixel looks `spread` times as far from the axis. */
export function widenLens(lens: Lens, spread: number): Lens {
  const widened = { ...lens, fx: lens.fx / spread, fy: lens.fy / spread };
  for (const [term, power] of Object.entries(POWER_OF_TERM) as [LensTerm, number][]) {
    const value = lens[term];
    if (value) widened[term] = value / spread ** power;
  }
  return widened;
}

/** A lens without distortion, at the same pixel pitch, whose image contains all that `lens` covers. */
export function enclosingPinhole(lens: Lens): Lens {
  if (lens.k1 === 0 && lens.k2 === 0 && !hasHigherTerms(lens)) return lens;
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
  return { ...withoutDistortion(lens), ...size, cx, cy };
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
