import type { Kernels } from '#kernels';
import { workspace } from '../kernels/workspace.js';
import type { NormalEquations } from './normal-equations.js';

/** Few enough to stay in the nearest cache. */
const BATCH_ROWS = 128;

/** Adds many residuals to normal equations, a batch at a time. No other kernel may run before `finish`. */
export class ResidualBatch {
  /** A row is a Jacobian and then its residual, both times the square root of their weight. */
  readonly rows: Float64Array;
  private readonly sums: Float64Array;
  private readonly width: number;
  private readonly kernels: Kernels;
  private count = 0;

  constructor(private readonly equations: NormalEquations) {
    const width = 4 * Math.ceil((equations.size + 1) / 4);
    const { kernels, rows, sums } = workspace({
      rows: [Float64Array, BATCH_ROWS * width],
      sums: [Float64Array, width * width],
    });
    [this.rows, this.sums, this.width] = [rows.fill(0), sums.fill(0), width];
    this.kernels = kernels;
  }

  /** Where in `rows` to write the next one. */
  next(): number {
    if (this.count === BATCH_ROWS) this.flush();
    return this.width * this.count++;
  }

  finish(): void {
    this.flush();
    const { size, hessian, gradient } = this.equations;
    for (let i = 0; i < size; i++) {
      gradient[i] += this.sums[i * this.width + size];
      for (let j = i; j < size; j++) hessian[i * size + j] += this.sums[i * this.width + j];
    }
  }

  private flush(): void {
    this.kernels.addOuterProducts(this.rows.byteOffset, this.count, this.width, this.sums.byteOffset);
    this.count = 0;
  }
}
