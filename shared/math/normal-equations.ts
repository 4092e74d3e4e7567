import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** Accumulates JᵀJ and Jᵀr one residual at a time, so the Jacobian is never stored. */
export class NormalEquations {
  /** JᵀJ, of which only the upper triangle is filled. */
  readonly hessian: Float64Array;
  readonly gradient: Float64Array;

  constructor(readonly size: number) {
    this.hessian = new Float64Array(size * size);
    this.gradient = new Float64Array(size);
  }

  add(jacobian: ArrayLike<number>, residual: number, weight = 1): void {
    const { size, hessian, gradient } = this;
    for (let i = 0; i < size; i++) {
      const weighted = weight * jacobian[i];
      if (weighted === 0) continue;
      gradient[i] += weighted * residual;
      for (let j = i, at = i * size + i; j < size; j++, at++) hessian[at] += weighted * jacobian[j];
    }
  }

  /** Adds a smaller system whose unknown `i` is unknown `unknowns[i]` here, or is held fixed where that is -1. */
  addBlock(block: NormalEquations, unknowns: number[]): void {
    unknowns.forEach((row, i) => {
      if (row < 0) return;
      this.gradient[row] += block.gradient[i];
      for (let j = i; j < block.size; j++) {
        const col = unknowns[j];
        if (col >= 0)
          this.hessian[Math.min(row, col) * this.size + Math.max(row, col)] += block.hessian[i * block.size + j];
      }
    });
  }

  /** A residual that depends on one unknown alone, with slope 1. */
  addPrior(unknown: number, residual: number, weight: number): void {
    this.hessian[unknown * this.size + unknown] += weight;
    this.gradient[unknown] += weight * residual;
  }

  /** The step that lowers the cost, with Marquardt's damping. Null when some direction is unconstrained. */
  solve(damping = 0): number[] | null {
    const step = this.divide(Matrix.columnVector([...this.gradient]), damping);
    return step?.to1DArray().map((value) => -value) ?? null;
  }

  covariance(): Matrix | null {
    return this.divide(Matrix.eye(this.size), 0);
  }

  private divide(right: Matrix, damping: number): Matrix | null {
    const { size, hessian } = this;
    // Unknowns differ by many orders of magnitude, so scale the diagonal to 1 first.
    const scales = Array.from({ length: size }, (_, i) => 1 / Math.sqrt(hessian[i * size + i]));
    if (!scales.every(Number.isFinite)) return null;
    const scaled = Matrix.eye(size, size, 1 + damping);
    for (let i = 0; i < size; i++) {
      for (let j = i + 1; j < size; j++) {
        const value = hessian[i * size + j] * scales[i] * scales[j];
        scaled.set(i, j, value).set(j, i, value);
      }
    }
    if (!scaled.isSymmetric()) return null;
    const cholesky = new CholeskyDecomposition(scaled);
    if (!cholesky.isPositiveDefinite()) return null;
    return cholesky.solve(right.mulColumnVector(scales)).mulColumnVector(scales);
  }
}
