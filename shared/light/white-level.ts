import { clamp } from '../math/scalar.js';
import { quantile } from '../math/statistics.js';
import type { Vec3 } from '../math/vec3.js';

/** Up to this share of a projector's light, colours are exact. Beyond it they are eased into what it can do. */
export const GAMUT_KNEE = 0.85;
/** The installer's control runs from 0, the brightest, to 1, the most even. */
export const DEFAULT_EVENNESS = 0.25;
const EVENNESS_STOPS = [0, DEFAULT_EVENNESS, 0.6, 1];
/** At its most even, white is within reach of all but this share. Less would dim the room for its darkest corners. */
const OUT_OF_REACH = 0.15;
/** By default, all but this share can give back about half of white. Dark things may not dim the rest by more than a fifth. */
const GREY = { outOfReach: 0.05, headroom: 1.9, leastShare: 0.8 };
const WITHIN_REACH_AT_BRIGHTEST = 0.15;

export const luminanceOf = (light: ArrayLike<number>): number =>
  0.2126 * light[0] + 0.7152 * light[1] + 0.0722 * light[2];

const weakestOf = (light: Vec3): number => Math.min(...light);
const evenWhiteOf = (returns: Vec3[]): number => GAMUT_KNEE * quantile(returns.map(weakestOf), OUT_OF_REACH);

/** The light that is to come back from white on one part of the room, such as its walls. */
export class WhiteLevel {
  /** At each of `EVENNESS_STOPS`. */
  private readonly levels: number[];

  /** Each list is what comes back of a projector's full white, at places spread evenly over the pictures. */
  constructor(part: Vec3[], wholeRoom: Vec3[]) {
    const [typical, dim] = [0.5, GREY.outOfReach].map((share) => quantile(part.map(weakestOf), share));
    const wanted = [
      quantile(part.map(luminanceOf), 1 - WITHIN_REACH_AT_BRIGHTEST),
      // Up to half of it then reaches white in every channel, and nearly all of it reaches grey.
      clamp(GREY.headroom * dim, GREY.leastShare * typical, typical),
      evenWhiteOf(part),
    ];
    const common = evenWhiteOf(wholeRoom);
    this.levels = [...wanted.map((level) => Math.max(level, common)), common];
  }

  at(evenness: number): number {
    const stop = Math.max(
      1,
      EVENNESS_STOPS.findIndex((each) => each >= evenness),
    );
    const along = (evenness - EVENNESS_STOPS[stop - 1]) / (EVENNESS_STOPS[stop] - EVENNESS_STOPS[stop - 1]);
    return this.levels[stop - 1] ** (1 - along) * this.levels[stop] ** along;
  }
}
