import { pointAt, type Vec3 } from '../math/vec3.js';

/** Triangles wind counter-clockwise seen from the side that light falls on. */
export interface TriangleMesh {
  positions: Float32Array;
  indices: Uint32Array;
}

/** The triangle's normal, as long as twice its area. */
export function triangleNormalInto({ positions: p, indices }: TriangleMesh, triangle: number, out: Vec3): void {
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  const ux = p[b] - p[a];
  const uy = p[b + 1] - p[a + 1];
  const uz = p[b + 2] - p[a + 2];
  const vx = p[c] - p[a];
  const vy = p[c + 1] - p[a + 1];
  const vz = p[c + 2] - p[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
}

export function cornersOf({ positions, indices }: TriangleMesh, triangle: number): Vec3[] {
  return pointAt(indices, triangle).map((vertex) => pointAt(positions, vertex));
}

/** The box around a flat xyz array. */
export function boxAround(points: ArrayLike<number>): { min: Vec3; max: Vec3 } {
  const min: Vec3 = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  const max: Vec3 = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let i = 0; i < points.length; i++) {
    if (points[i] < min[i % 3]) min[i % 3] = points[i];
    if (points[i] > max[i % 3]) max[i % 3] = points[i];
  }
  return { min, max };
}
