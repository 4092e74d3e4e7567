import { workspace } from '../../shared/kernels/workspace.js';
import type { Dice } from '../dice.js';
import { limit } from '../vectors.js';

/** Bounced light is smooth, so it is kept for cells of this many camera pixels a side. */
export const BOUNCE_CELL = 16;
const TONE_STEPS = 4095;
const TONE_CURVE = Uint8Array.from({ length: TONE_STEPS + 1 }, (_, step) =>
  Math.round(255 * (step / TONE_STEPS) ** (1 / 2.2)),
);
const GAIN_BITS = 10;
const NOISE_SIZE = 1 << 16;
const NOISE_REACH = 10;
/** Pixels that go to the kernel at once. Few enough to stay in the cache. */
const BATCH = 8192;

/** Some pixels, each with a strength and a place in a table of levels. */
export interface LitPixels {
  pixels: Int32Array;
  strengths: Uint16Array;
  indices: Int32Array;
}

/** The light on one channel of one frame. It lasts until any other kernel runs. */
export interface Film {
  light: Int32Array;
  bounced: Int32Array;
  addStripes(lit: LitPixels, profile: Int32Array, shift: number): void;
  /** `gains` are by solid, and bring light to 1 for white. */
  develop(gains: number[]): Uint8Array;
}

/** Turns the light that reaches a camera into grey levels, with gamma, clipping and noise. */
export class Darkroom {
  private readonly runs: Uint16Array;
  private readonly noise: Int8Array;

  /** `solids` is what each pixel shows. Anything from `solidCount` on is nothing. */
  constructor(
    private readonly size: { width: number; height: number },
    solids: Uint16Array,
    private readonly solidCount: number,
    grain: number,
    private readonly dice: Dice,
  ) {
    this.runs = runsOf(solids, size.width, solidCount);
    this.noise = Int8Array.from({ length: NOISE_SIZE + size.width }, () =>
      Math.round(limit(grain * dice.normal(), -NOISE_REACH, NOISE_REACH)),
    );
  }

  load(steadyLight: Int32Array, longestProfile: number): Film {
    const { width, height } = this.size;
    const cellColumns = Math.ceil(width / BOUNCE_CELL);
    const { kernels, light, bounced, levels, ...lent } = workspace({
      light: [Int32Array, width * height],
      bounced: [Int32Array, cellColumns * Math.ceil(height / BOUNCE_CELL)],
      levels: [Uint8Array, width * height],
      pixels: [Int32Array, BATCH],
      strengths: [Uint16Array, BATCH],
      indices: [Int32Array, BATCH],
      profile: [Int32Array, longestProfile],
      runs: [Uint16Array, this.runs.length],
      gains: [Int32Array, this.solidCount + 1],
      tones: [Uint8Array, TONE_CURVE.length],
      noise: [Int8Array, this.noise.length],
    });
    light.set(steadyLight);
    const addStripes: Film['addStripes'] = (lit, profile, shift) => {
      lent.profile.set(profile);
      const batch = [lent.pixels.byteOffset, lent.strengths.byteOffset, lent.indices.byteOffset] as const;
      for (let start = 0; start < lit.pixels.length; start += BATCH) {
        const end = Math.min(lit.pixels.length, start + BATCH);
        for (const name of ['pixels', 'strengths', 'indices'] as const) lent[name].set(lit[name].subarray(start, end));
        kernels.addStripes(light.byteOffset, ...batch, end - start, lent.profile.byteOffset, shift);
      }
    };
    const develop: Film['develop'] = (gains) => {
      lent.gains.set([...gains.map((gain) => gain * TONE_STEPS * (1 << GAIN_BITS)), 0]);
      lent.runs.set(this.runs);
      lent.tones.set(TONE_CURVE);
      lent.noise.set(this.noise);
      for (let row = 0, runs = lent.runs.byteOffset; row < height; row++) {
        runs = kernels.developRow(
          levels.byteOffset + row * width,
          width,
          light.byteOffset + 4 * row * width,
          bounced.byteOffset + 4 * Math.floor(row / BOUNCE_CELL) * cellColumns,
          runs,
          lent.gains.byteOffset,
          GAIN_BITS,
          lent.tones.byteOffset,
          TONE_STEPS,
          lent.noise.byteOffset + this.dice.below(NOISE_SIZE),
        );
      }
      return levels;
    };
    return { light, bounced: bounced.fill(0), addStripes, develop };
  }
}

/** The end and the solid of each stretch of a row that shows one solid within one cell. */
function runsOf(solids: Uint16Array, width: number, nothing: number): Uint16Array {
  const runs: number[] = [];
  for (let start = 0; start < solids.length; start += width)
    for (let end = 1; end <= width; end++)
      if (end === width || end % BOUNCE_CELL === 0 || solids[start + end] !== solids[start + end - 1])
        runs.push(end, Math.min(nothing, solids[start + end - 1]));
  return new Uint16Array(runs);
}
