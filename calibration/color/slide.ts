import { COLOR_TERMS, type ColorCorrection, writeShiftsPerTerm } from './correction.js';

/** A noisy normal at a grazing angle would turn a small shift into a long slide. */
const MIN_INCIDENCE = 0.25;

/**
 * A depth pixel gets its code from the colour pixel that the factory model names. When that model is wrong, the code
 * belongs to a point a few millimetres along the surface. This finds that point, without allocating.
 */
export class Slide {
  x = 0;
  y = 0;
  z = 0;
  /** The gradient of the point by each term of the correction, xyz after xyz. */
  readonly perTerm = new Float64Array(3 * COLOR_TERMS);
  private readonly across = new Float64Array(COLOR_TERMS);
  private readonly down = new Float64Array(COLOR_TERMS);
  private readonly correction: Float64Array;

  constructor(correction: ColorCorrection) {
    this.correction = Float64Array.from(correction);
  }

  /** From point `i` of flat xyz arrays. */
  from(points: ArrayLike<number>, normals: ArrayLike<number>, i: number): void {
    const { across, down, perTerm, correction } = this;
    const depth = points[3 * i + 2];
    const a = points[3 * i] / depth;
    const b = points[3 * i + 1] / depth;
    const nx = normals[3 * i];
    const ny = normals[3 * i + 1];
    const perFacing = 1 / Math.min(-MIN_INCIDENCE, nx * a + ny * b + normals[3 * i + 2]);
    writeShiftsPerTerm(a, b, across, down);
    this.x = points[3 * i];
    this.y = points[3 * i + 1];
    this.z = depth;
    for (let term = 0; term < COLOR_TERMS; term++) {
      const deeper = depth * (nx * across[term] + ny * down[term]) * perFacing;
      perTerm[3 * term] = deeper * a - depth * across[term];
      perTerm[3 * term + 1] = deeper * b - depth * down[term];
      perTerm[3 * term + 2] = deeper;
      this.x += correction[term] * perTerm[3 * term];
      this.y += correction[term] * perTerm[3 * term + 1];
      this.z += correction[term] * deeper;
    }
  }

  /** How far the last point may be off, when the correction has this covariance. */
  rmsUnder(covariance: number[][]): number {
    const { perTerm } = this;
    let variance = 0;
    for (let j = 0; j < COLOR_TERMS; j++) {
      const row = covariance[j];
      const x = perTerm[3 * j];
      const y = perTerm[3 * j + 1];
      const z = perTerm[3 * j + 2];
      variance += row[j] * (x * x + y * y + z * z);
      for (let k = 0; k < j; k++)
        variance += 2 * row[k] * (x * perTerm[3 * k] + y * perTerm[3 * k + 1] + z * perTerm[3 * k + 2]);
    }
    return Math.sqrt(variance);
  }
}
