import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { NormalEquations } from '../../shared/math/normal-equations.js';

/** Three rows that take a homogeneous point to a homogeneous pixel, up to scale. */
export type Projection = [number[], number[], number[]];

interface Normalisation {
  centre: number[];
  scale: number;
}

function normalisationOf(values: ArrayLike<number>, dimensions: number, indices: number[]): Normalisation {
  const centre = Array.from({ length: dimensions }, (_, axis) => {
    return indices.reduce((total, i) => total + values[dimensions * i + axis], 0) / indices.length;
  });
  let spread = 0;
  for (const i of indices)
    for (let axis = 0; axis < dimensions; axis++) spread += (values[dimensions * i + axis] - centre[axis]) ** 2;
  return { centre, scale: Math.sqrt((dimensions * indices.length) / spread) };
}

/**
 * The normalised direct linear transform (Hartley and Zisserman, algorithms 4.2 and 7.1): a camera matrix for 3D points,
 * a homography for 2D ones. Its sign puts the points in front. Null when the points do not determine it.
 */
export function fitProjection(
  points: ArrayLike<number>,
  dimensions: 2 | 3,
  pixels: ArrayLike<number>,
  indices: number[],
): Projection | null {
  const from = normalisationOf(points, dimensions, indices);
  const to = normalisationOf(pixels, 2, indices);
  if (!Number.isFinite(from.scale * to.scale)) return null;
  const span = dimensions + 1;
  const equations = new NormalEquations(3 * span);
  const row = new Float64Array(3 * span);
  for (const i of indices) {
    for (let axis = 0; axis < 2; axis++) {
      const pixel = (pixels[2 * i + axis] - to.centre[axis]) * to.scale;
      row.fill(0);
      for (let k = 0; k < span; k++) {
        const value = k < dimensions ? (points[dimensions * i + k] - from.centre[k]) * from.scale : 1;
        row[axis * span + k] = value;
        row[2 * span + k] = -pixel * value;
      }
      equations.add(row, 0);
    }
  }
  if (!equations.hessian.every(Number.isFinite)) return null;
  const upper = Matrix.from1DArray(3 * span, 3 * span, [...equations.hessian]);
  const symmetric = upper.transpose().add(upper).sub(Matrix.diag(upper.diag()));
  const solution = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true }).eigenvectorMatrix.getColumn(0);

  const sign = Math.sign(solution[3 * span - 1]);
  if (sign === 0) return null;
  const [a, b, c] = [0, 1, 2].map((r) => {
    const linear = from.centre.map((_, k) => sign * solution[r * span + k] * from.scale);
    return [
      ...linear,
      linear.reduce((total, value, k) => total - value * from.centre[k], sign * solution[r * span + dimensions]),
    ];
  });
  return [
    a.map((value, k) => value / to.scale + to.centre[0] * c[k]),
    b.map((value, k) => value / to.scale + to.centre[1] * c[k]),
    c,
  ];
}

/** The distance in pixels between point `index`, projected, and its pixel. Infinite behind the device. */
export function projectionError(
  [a, b, c]: Projection,
  points: ArrayLike<number>,
  pixels: ArrayLike<number>,
  index: number,
): number {
  const dimensions = a.length - 1;
  let u = a[dimensions];
  let v = b[dimensions];
  let w = c[dimensions];
  for (let k = 0; k < dimensions; k++) {
    const value = points[dimensions * index + k];
    u += a[k] * value;
    v += b[k] * value;
    w += c[k] * value;
  }
  return w > 0
    ? Math.sqrt((u / w - pixels[2 * index]) ** 2 + (v / w - pixels[2 * index + 1]) ** 2)
    : Number.POSITIVE_INFINITY;
}
