import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import type { Rigid } from './rigid.js';
import { determinant, type Mat3, multiply, rotate, transpose } from './rotation.js';
import { centroid, subtract, type Vec3 } from './vec3.js';

/** The rotation closest to `m`. It is never a reflection. */
export function nearestRotation(m: Mat3): Mat3 {
  const svd = new SingularValueDecomposition(Matrix.from1DArray(3, 3, m));
  const u = svd.leftSingularVectors.to1DArray() as Mat3;
  const vT = transpose(svd.rightSingularVectors.to1DArray() as Mat3);
  const handedness = Math.sign(determinant(u) * determinant(vT));
  return multiply(u, multiply([1, 0, 0, 0, 1, 0, 0, 0, handedness], vT));
}

/** The least-squares `targetFromSource` for matched points (Arun, Huang and Blostein 1987). */
export function fitRigid(source: Vec3[], target: Vec3[]): Rigid {
  const sourceCentre = centroid(source);
  const targetCentre = centroid(target);
  const covariance: Mat3 = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  source.forEach((point, i) => {
    const from = subtract(point, sourceCentre);
    const to = subtract(target[i], targetCentre);
    for (let k = 0; k < 9; k++) covariance[k] += to[Math.floor(k / 3)] * from[k % 3];
  });
  const rotation = nearestRotation(covariance);
  return { rotation, translation: subtract(targetCentre, rotate(rotation, sourceCentre)) };
}
