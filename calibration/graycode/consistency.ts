import { clamp } from '../../shared/math/scalar.js';
import { median } from '../../shared/math/statistics.js';
import { CLIPPED_LEVEL, FIRST_BALANCED_PAIR, LINEAR, samplePixels } from './exposure.js';

const MIN_CONTRAST = 20;
const MIN_LIT_SAMPLES = 100;
/** Of a pixel's contrast. A real camera's tone curve, and light that wide stripes bounce, add more than they take away. */
const TOLERANCE = { less: 0.65, more: 0.9 };
const DISTURBED_SHARE = 0.02;
const TIMES_USUAL_SHARE = 3;
/** Twice the noise of recorded Kinect v2 frames. */
const NOISE_LEVELS = 6;
const GAIN_RANGE = 2;

/**
 * The pairs whose frames cannot be a pattern and its inverse. Together those two light everything once, so their sum is
 * the same picture for every pair. A frame that caught the previous pattern breaks that, and so does someone walking by.
 */
export function disturbedPairs(frames: Uint8Array[]): number[] {
  const pairs = Array.from({ length: frames.length / 2 }, (_, pair) => pair);
  const probes = pairs.slice(FIRST_BALANCED_PAIR, FIRST_BALANCED_PAIR + 4);
  const contrastAt = (i: number, toLevel: (level: number) => number): number =>
    probes
      .map((pair) => Math.abs(toLevel(frames[2 * pair][i]) - toLevel(frames[2 * pair + 1][i])))
      .sort((a, b) => b - a)[1];
  const lit = samplePixels(frames[0].length).filter(
    (i) => contrastAt(i, Number) >= MIN_CONTRAST && frames.every((frame) => frame[i] < CLIPPED_LEVEL),
  );
  if (lit.length < MIN_LIT_SAMPLES) return [];

  const usual = lit.map((i) =>
    median(pairs.map((pair) => LINEAR[frames[2 * pair][i]] + LINEAR[frames[2 * pair + 1][i]])),
  );
  const contrasts = lit.map((i) => contrastAt(i, (level) => LINEAR[level]));
  const noise = usual.map((light) => NOISE_LEVELS * slopeAt(light / 2) * Math.SQRT2);
  const shares = pairs.map((pair) => {
    const [a, b] = [0, 1].map((inverse) => lit.map((i, k) => LINEAR[frames[2 * pair + inverse][i]] / usual[k]));
    const [gainA, gainB] = fitGains(a, b);
    const misfits = lit.filter((_, k) => {
      const surplus = (gainA * a[k] + gainB * b[k] - 1) * usual[k];
      return Math.abs(surplus) > (surplus > 0 ? TOLERANCE.more : TOLERANCE.less) * contrasts[k] + noise[k];
    });
    return misfits.length / lit.length;
  });
  const allowed = DISTURBED_SHARE + TIMES_USUAL_SHARE * median(shares);
  return pairs.filter((pair) => shares[pair] > allowed);
}

/** The light that one grey level is worth, where there is this much light. */
const slopeAt = (light: number): number => (2.2 / 255) * Math.max(0, light) ** (1.2 / 2.2);

/** The exposures for which gainA × a + gainB × b is nearest to 1, pulled gently towards no change. */
function fitGains(a: number[], b: number[]): [number, number] {
  const PULL = 0.002;
  const mean = (term: (k: number) => number): number => a.reduce((total, _, k) => total + term(k), 0) / a.length;
  const [aa, ab, bb] = [mean((k) => a[k] ** 2) + PULL, mean((k) => a[k] * b[k]), mean((k) => b[k] ** 2) + PULL];
  const [a1, b1] = [mean((k) => a[k]) + PULL, mean((k) => b[k]) + PULL];
  const limited = (gain: number): number => clamp(gain / (aa * bb - ab * ab), 1 / GAIN_RANGE, GAIN_RANGE);
  return [limited(bb * a1 - ab * b1), limited(aa * b1 - ab * a1)];
}
