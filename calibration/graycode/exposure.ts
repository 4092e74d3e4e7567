import { clamp } from '../../shared/math/scalar.js';
import { quantile } from '../../shared/math/statistics.js';

/** Light by grey level, for a camera with the usual gamma. */
export const LINEAR = Float32Array.from({ length: 256 }, (_, level) => (level / 255) ** 2.2);

const SAMPLES = 20_000;
/** Each costs a cache miss in every frame. */
const EXPOSURE_SAMPLES = { tried: 4000, used: 600, needed: 40 };
const USABLE_LEVELS = { low: 24, high: 235 };
export const CLIPPED_LEVEL = 248;
/** Pairs from here on in an axis have narrow stripes, so they leave both exposure and bounced light unchanged. */
export const FIRST_BALANCED_PAIR = 3;
const UNLIT_CONTRAST = 8;

export function samplePixels(pixelCount: number, samples = SAMPLES): number[] {
  // An odd step, so that the samples do not line up in columns.
  const step = Math.floor(pixelCount / samples) | 1;
  return Array.from({ length: Math.ceil(pixelCount / step) }, (_, i) => i * step);
}

/**
 * For each pair, the factor that brings the inverse to the exposure of its pattern. Auto-exposure answers wide stripes,
 * and in a bright room that can outweigh the stripes themselves. Pixels outside the beam show by how much.
 */
export function exposureRatios(frames: Uint8Array[]): number[] {
  const contrast = (pair: number, i: number): number => Math.abs(frames[2 * pair][i] - frames[2 * pair + 1][i]);
  const balancedPairs = [0, 1, 2].map((k) => FIRST_BALANCED_PAIR + k).filter((pair) => 2 * pair < frames.length);
  const candidates = samplePixels(frames[0].length, EXPOSURE_SAMPLES.tried).filter((i) => {
    const level = frames[0][i];
    return (
      level > USABLE_LEVELS.low &&
      level < USABLE_LEVELS.high &&
      balancedPairs.every((pair) => contrast(pair, i) < UNLIT_CONTRAST)
    );
  });
  const unlit = candidates.filter((_, k) => k % Math.ceil(candidates.length / EXPOSURE_SAMPLES.used) === 0);
  const ratios = new Float64Array(unlit.length);
  return Array.from({ length: frames.length / 2 }, (_, pair) => {
    if (unlit.length < EXPOSURE_SAMPLES.needed) return 1;
    const [pattern, inverse] = frames.slice(2 * pair);
    for (let k = 0; k < unlit.length; k++) ratios[k] = pattern[unlit[k]] / Math.max(1, inverse[unlit[k]]);
    // Bounced light changes these pixels too, but unevenly. Only the change that most of them share is exposure.
    return clamp(1, quantile(ratios, 0.25), quantile(ratios, 0.75));
  });
}

/** The share of pixels that are saturated under a pattern and under its inverse, and so carry no code. */
export function clippedShare(frames: Uint8Array[]): number {
  const at = Math.min(2 * FIRST_BALANCED_PAIR, frames.length - 2);
  const samples = samplePixels(frames[0].length);
  return (
    samples.filter((i) => frames[at][i] >= CLIPPED_LEVEL && frames[at + 1][i] >= CLIPPED_LEVEL).length / samples.length
  );
}
