import { fromRotationVector, type Mat3, multiply, NO_ROTATION, rotate, transpose } from './rotation.js';
import { add, scale, type Vec3 } from './vec3.js';

/** Rotates, then translates. Name each one `targetFromSource`. */
export interface Rigid {
  rotation: Mat3;
  translation: Vec3;
}

export const IDENTITY: Rigid = { rotation: NO_ROTATION, translation: [0, 0, 0] };

export function transform({ rotation, translation }: Rigid, point: Vec3): Vec3 {
  return add(rotate(rotation, point), translation);
}

/** The allocation-free `transform`, for per-pixel loops. */
export function transformInto(
  { rotation: r, translation: t }: Rigid,
  x: number,
  y: number,
  z: number,
  out: Vec3,
): void {
  out[0] = r[0] * x + r[1] * y + r[2] * z + t[0];
  out[1] = r[3] * x + r[4] * y + r[5] * z + t[1];
  out[2] = r[6] * x + r[7] * y + r[8] * z + t[2];
}

export function transformPoints(targetFromSource: Rigid, points: Float32Array): Float32Array {
  const moved = new Float32Array(points.length);
  const point: Vec3 = [0, 0, 0];
  for (let i = 0; i < points.length; i += 3) {
    transformInto(targetFromSource, points[i], points[i + 1], points[i + 2], point);
    moved[i] = point[0];
    moved[i + 1] = point[1];
    moved[i + 2] = point[2];
  }
  return moved;
}

export function rotateVectors(rotation: Mat3, vectors: Float32Array): Float32Array {
  return transformPoints({ rotation, translation: [0, 0, 0] }, vectors);
}

export function compose(cFromB: Rigid, bFromA: Rigid): Rigid {
  return { rotation: multiply(cFromB.rotation, bFromA.rotation), translation: transform(cFromB, bFromA.translation) };
}

export function invert({ rotation, translation }: Rigid): Rigid {
  const inverse = transpose(rotation);
  return { rotation: inverse, translation: scale(rotate(inverse, translation), -1) };
}

/** The small motion that six solver unknowns describe: a rotation vector, then a translation. */
export function fromTwist(twist: ArrayLike<number>, at = 0): Rigid {
  return {
    rotation: fromRotationVector([twist[at], twist[at + 1], twist[at + 2]]),
    translation: [twist[at + 3], twist[at + 4], twist[at + 5]],
  };
}
