import { clamp } from '../../shared/math/scalar.js';
import { median } from '../../shared/math/statistics.js';
import { CLIPPED_LEVEL, FIRST_BALANCED_PAIR, LINEAR, samplePixels } from './exposure.js';

const MIN_CONTRAST = 20;
const MIN_LIT_SAMPLES = 100;
/** Of a pixel's contrast. A real camera's tone curve, and light that wide stripes bounce, add more than they take away. */
const TOLERANCE = { less: 0.65, more: 0.9 };
const DISTURBED_SHARE = 0.02;
const TIMES_USUAL_SHARE = 3;
/** In recorded captures, the usual pair has under 0.001. A screen in view can add a few hundredths, which no repeat cures. */
const MOST_USUAL_SHARE = { strict: 0.04, lenient: 0.1 };
const LEVELS = Float32Array.from(LINEAR.keys());
/** Twice the noise of recorded Kinect v2 frames. */
const NOISE_LEVELS = 6;
const GAIN_RANGE = 2;

/**
 * The pairs whose frames cannot be a pattern and its inverse. Together those two light everything once, so their sum is
 * the same picture for every pair. A frame that caught the previous pattern breaks that, and so does someone walking by.
 * Pairs are judged against the usual one, and if that is bad too, all are. `isStrict` is for a pace that may have been too quick.
 */
export function disturbedPairs(frames: Uint8Array[], isStrict = false): number[] {
  const shares = misfitShares(frames);
  const usual = median(shares);
  const pairs = [...shares.keys()];
  if (usual > MOST_USUAL_SHARE[isStrict ? 'strict' : 'lenient']) return pairs;
  return pairs.filter((pair) => shares[pair] > DISTURBED_SHARE + TIMES_USUAL_SHARE * usual);
}

/** For each pair, the share of the lit pixels whose sum is not the usual one. Empty if too little is lit to tell. */
function misfitShares(frames: Uint8Array[]): number[] {
  const pairs = Array.from({ length: frames.length / 2 }, (_, pair) => pair);
  const probes = pairs.slice(FIRST_BALANCED_PAIR, FIRST_BALANCED_PAIR + 4);
  const contrastAt = (i: number, scale: ArrayLike<number>): number => {
    let [first, second] = [0, 0];
    for (const pair of probes) {
      const contrast = Math.abs(scale[frames[2 * pair][i]] - scale[frames[2 * pair + 1][i]]);
      second = Math.max(second, Math.min(first, contrast));
      first = Math.max(first, contrast);
    }
    return second;
  };
  const lit = samplePixels(frames[0].length).filter(
    (i) => contrastAt(i, LEVELS) >= MIN_CONTRAST && frames.every((frame) => frame[i] < CLIPPED_LEVEL),
  );
  if (lit.length < MIN_LIT_SAMPLES) return [];

  const lights = frames.map((frame) => {
    const light = new Float32Array(lit.length);
    for (let k = 0; k < lit.length; k++) light[k] = LINEAR[frame[lit[k]]];
    return light;
  });
  const sums = new Float32Array(pairs.length);
  const usual = Float32Array.from(lit, (_, k) => {
    for (let pair = 0; pair < sums.length; pair++) sums[pair] = lights[2 * pair][k] + lights[2 * pair + 1][k];
    return sums.sort()[sums.length >> 1];
  });
  const contrasts = Float32Array.from(lit, (i) => contrastAt(i, LINEAR));
  const noise = usual.map((light) => NOISE_LEVELS * slopeAt(light / 2) * Math.SQRT2);
  return pairs.map((pair) => {
    const [a, b] = lights.slice(2 * pair);
    const [gainA, gainB] = fitGains(a, b, usual);
    let misfits = 0;
    for (let k = 0; k < lit.length; k++) {
      const surplus = gainA * a[k] + gainB * b[k] - usual[k];
      if (Math.abs(surplus) > (surplus > 0 ? TOLERANCE.more : TOLERANCE.less) * contrasts[k] + noise[k]) misfits++;
    }
    return misfits / lit.length;
  });
}

/** The light that one grey level is worth, where there is this much light. */
const slopeAt = (light: number): number => (2.2 / 255) * Math.max(0, light) ** (1.2 / 2.2);

/** The exposures for which (gainA × a + gainB × b) / usual is nearest to 1, pulled gently towards no change. */
function fitGains(a: Float32Array, b: Float32Array, usual: Float32Array): [number, number] {
  const pull = 0.002 * a.length;
  let [aa, ab, bb, a1, b1] = [pull, 0, pull, pull, pull];
  for (let k = 0; k < a.length; k++) {
    const shareA = a[k] / usual[k];
    const shareB = b[k] / usual[k];
    aa += shareA * shareA;
    ab += shareA * shareB;
    bb += shareB * shareB;
    a1 += shareA;
    b1 += shareB;
  }
  const limited = (gain: number): number => clamp(gain / (aa * bb - ab * ab), 1 / GAIN_RANGE, GAIN_RANGE);
  return [limited(bb * a1 - ab * b1), limited(aa * b1 - ab * a1)];
}
