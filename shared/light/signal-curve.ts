import { sum } from '../math/statistics.js';
import type { ProjectorResponse } from '../rig/rig.js';

/** The signals, from 0 to 1, between which a curve is a power law of its own. */
export const CURVE_SIGNALS = [0.25, 0.5, 0.75, 1];
/** A ramp is measured about this well, as a share of white. Smaller departures from a smoother curve are noise. */
const NOISE = { grey: 0.012, color: 0.03 };
const GAMMAS = Array.from({ length: 601 }, (_, step) => 1 + step / 200);

const beyond = (value: number, noise: number): number => Math.sign(value) * Math.max(0, Math.abs(value) - noise);

/** The light of red, green and blue at each of `CURVE_SIGNALS`. It always rises, so it can be inverted. */
export function signalCurves({ levels, grey, red, green, blue }: ProjectorResponse): number[][] {
  const misfit = (gamma: number): number =>
    sum(levels.map((level, i) => ((level / 255) ** gamma - (grey[i] ?? 0)) ** 2));
  const gamma = GAMMAS.reduce((best, each) => (misfit(each) < misfit(best) ? each : best));
  const departure = (ramp: number[], signal: number): number => {
    const distances = levels.map((level) => Math.abs(level / 255 - signal));
    const step = distances.indexOf(Math.min(...distances));
    return ramp[step] - (levels[step] / 255) ** gamma || 0;
  };
  return [red, green, blue].map((ramp) => {
    const curve = CURVE_SIGNALS.map((signal) => {
      const shared = beyond(departure(grey, signal), NOISE.grey);
      return signal ** gamma + shared + beyond(departure(ramp, signal) - shared, NOISE.color);
    });
    curve[curve.length - 1] = 1;
    for (let i = curve.length - 2; i >= 0; i--)
      curve[i] = Math.min(0.97 * curve[i + 1], Math.max(curve[i], 0.02 * curve[i + 1]));
    return curve;
  });
}
