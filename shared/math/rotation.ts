import { length, scale, type Vec3 } from './vec3.js';

/** A 3x3 matrix, row by row. */
export type Mat3 = [number, number, number, number, number, number, number, number, number];
export type Quaternion = [x: number, y: number, z: number, w: number];

export const NO_ROTATION: Mat3 = [1, 0, 0, 0, 1, 0, 0, 0, 1];

export function rotate(m: Mat3, [x, y, z]: Vec3): Vec3 {
  return [m[0] * x + m[1] * y + m[2] * z, m[3] * x + m[4] * y + m[5] * z, m[6] * x + m[7] * y + m[8] * z];
}

export function transpose(m: Mat3): Mat3 {
  return [m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]];
}

export function fromRows(x: Vec3, y: Vec3, z: Vec3): Mat3 {
  return [...x, ...y, ...z];
}

export function fromColumns(x: Vec3, y: Vec3, z: Vec3): Mat3 {
  return transpose(fromRows(x, y, z));
}

export function column(m: Mat3, index: 0 | 1 | 2): Vec3 {
  return [m[index], m[3 + index], m[6 + index]];
}

export function multiply(a: Mat3, b: Mat3): Mat3 {
  return fromColumns(rotate(a, column(b, 0)), rotate(a, column(b, 1)), rotate(a, column(b, 2)));
}

export function determinant(m: Mat3): number {
  return m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
}

export function fromQuaternion([x, y, z, w]: Quaternion): Mat3 {
  return fromRows(
    [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
    [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
    [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
  );
}

/** Shepperd's method: each candidate is a multiple of the answer, and the largest is the best conditioned. */
export function toQuaternion(m: Mat3): Quaternion {
  const candidates: Quaternion[] = [
    [1 + m[0] - m[4] - m[8], m[1] + m[3], m[2] + m[6], m[7] - m[5]],
    [m[1] + m[3], 1 - m[0] + m[4] - m[8], m[5] + m[7], m[2] - m[6]],
    [m[2] + m[6], m[5] + m[7], 1 - m[0] - m[4] + m[8], m[3] - m[1]],
    [m[7] - m[5], m[2] - m[6], m[3] - m[1], 1 + m[0] + m[4] + m[8]],
  ];
  const best = candidates.reduce((at, q, i) => (q[i] > candidates[at][at] ? i : at), 0);
  const [x, y, z, w] = candidates[best];
  const norm = Math.hypot(x, y, z, w) * (w < 0 ? -1 : 1);
  return [x / norm, y / norm, z / norm, w / norm];
}

/** The rotation about `vector` by its length. */
export function fromRotationVector(vector: Vec3): Mat3 {
  const angle = length(vector);
  if (angle === 0) return [...NO_ROTATION];
  return fromQuaternion([...scale(vector, Math.sin(angle / 2) / angle), Math.cos(angle / 2)]);
}

export function rotationAngle(m: Mat3): number {
  const [x, y, z, w] = toQuaternion(m);
  return 2 * Math.atan2(Math.hypot(x, y, z), w);
}

/** Whether `m` is orthonormal within `tolerance` and no reflection. */
export function isRotation(m: Mat3, tolerance = 1e-4): boolean {
  const product = multiply(m, transpose(m));
  return determinant(m) > 0 && product.every((value, i) => Math.abs(value - NO_ROTATION[i]) <= tolerance);
}
