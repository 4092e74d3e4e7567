import type { Lens } from '../../shared/geometry/lens.js';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { sum } from '../../shared/math/statistics.js';
import { COLOR_TERMS, type ColorBelief } from '../color/correction.js';
import {
  BIAS_TERMS,
  COLOR_AT,
  LENS_TERMS,
  type RigState,
  stepProjector,
  stepSensor,
  TWIST_SIZE,
  UNBIASED,
} from './state.js';

export type BiasSigmas = Record<(typeof BIAS_TERMS)[number], number>;
export type LensFreedom = 'fixed' | 'pinhole' | 'radial';

/** What an adjustment may change. */
export interface Freedoms {
  /** `bias` and `color` give the priors of those terms, which stay where they are without one. */
  sensors: { pose: boolean; bias: BiasSigmas | null; color?: ColorBelief }[];
  projectors: { pose: boolean; lens: LensFreedom }[];
}

/** A prior on each radial term, as the share by which it may move the farthest corner. It keeps unseen corners sane. */
const CORNER_DISTORTION_SIGMA = 0.02;

export function cornerRadiusSquared({ width, height, fx, fy, cx, cy }: Lens): number {
  return (
    (Math.max(Math.abs(cx), Math.abs(width - cx)) / fx) ** 2 + (Math.max(Math.abs(cy), Math.abs(height - cy)) / fy) ** 2
  );
}

/** Numbers the free parameters of a rig. */
export class Unknowns {
  size = 0;
  /** For each device, the number of each of its parameters, or -1 for a fixed one. */
  readonly sensors: number[][];
  readonly projectors: number[][];
  private readonly cornerRadii2: number[];

  constructor(
    private readonly freedoms: Freedoms,
    start: RigState,
  ) {
    const take = (count: number, free: boolean): number[] =>
      Array.from({ length: count }, () => (free ? this.size++ : -1));
    this.sensors = freedoms.sensors.map(({ pose, bias, color }) => [
      ...take(TWIST_SIZE, pose),
      ...take(BIAS_TERMS.length, bias !== null),
      ...take(COLOR_TERMS, color !== undefined),
    ]);
    this.projectors = freedoms.projectors.map(({ pose, lens }) => [
      ...take(TWIST_SIZE, pose),
      ...take(4, lens !== 'fixed'),
      ...take(2, lens === 'radial'),
    ]);
    this.cornerRadii2 = start.projectors.map(({ lens }) => cornerRadiusSquared(lens));
  }

  step({ sensors, projectors }: RigState, delta: number[]): RigState {
    const own = (numbers: number[]): number[] => numbers.map((number) => (number < 0 ? 0 : delta[number]));
    return {
      sensors: sensors.map((sensor, i) => stepSensor(sensor, own(this.sensors[i]))),
      projectors: projectors.map((projector, i) => stepProjector(projector, own(this.projectors[i]))),
    };
  }

  priorCost({ sensors, projectors }: RigState, equations: NormalEquations): number {
    let cost = 0;
    const add = (number: number, residual: number, sigma: number): void => {
      if (number < 0) return;
      cost += (residual / sigma) ** 2;
      equations.addPrior(number, residual, 1 / sigma ** 2);
    };
    this.freedoms.sensors.forEach(({ bias }, i) => {
      if (!bias) return;
      for (const [k, term] of BIAS_TERMS.entries())
        add(this.sensors[i][TWIST_SIZE + k], sensors[i][term] - UNBIASED[term], bias[term]);
    });
    this.freedoms.sensors.forEach(({ color }, i) => {
      if (!color) return;
      const block = new NormalEquations(COLOR_TERMS);
      const misses = sensors[i].color.map((value, term) => value - color.correction[term]);
      color.information.forEach((row, term) => {
        block.hessian.set(row, term * COLOR_TERMS);
        block.gradient[term] = sum(row.map((value, k) => value * misses[k]));
        cost += block.gradient[term] * misses[term];
      });
      equations.addBlock(block, this.sensors[i].slice(COLOR_AT));
    });
    projectors.forEach(({ lens }, i) => {
      const k1At = TWIST_SIZE + LENS_TERMS.indexOf('k1');
      add(this.projectors[i][k1At], lens.k1, CORNER_DISTORTION_SIGMA / this.cornerRadii2[i]);
      add(this.projectors[i][k1At + 1], lens.k2, CORNER_DISTORTION_SIGMA / this.cornerRadii2[i] ** 2);
    });
    return cost;
  }
}
