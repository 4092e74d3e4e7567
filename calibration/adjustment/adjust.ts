import { Matrix } from 'ml-matrix';
import { type Minimum, minimise } from '../../shared/math/levenberg-marquardt.js';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { invert } from '../../shared/math/rigid.js';
import { sum } from '../../shared/math/statistics.js';
import type { Correspondences, PlacedLens } from '../../shared/rig/observations.js';
import { countOf, moved } from '../correspondences.js';
import type { SurfaceMatches } from '../registration/landmarks.js';
import { estimatePixelSigma, overlapCost, RELATIVE_DEPTH_SIGMA, viewCost, withoutGrossMisses } from './costs.js';
import { COLOR_AT, type RigState, UNBIASED } from './state.js';
import { type Freedoms, type LensFreedom, Unknowns } from './unknowns.js';

/** Devices are named by their index in the state. */
export interface ViewEvidence {
  sensor: number;
  projector: number;
  sample: Correspondences;
  /** How many independent measurements the sample is worth. Neighbouring points share their errors. */
  worth: number;
}

export interface OverlapEvidence {
  first: number;
  second: number;
  matches: SurfaceMatches;
  worth: number;
}

export interface Evidence {
  views: ViewEvidence[];
  overlaps: OverlapEvidence[];
  /** For computed points, which have no noise to measure: the miss, in radians, that stands for one standard deviation. */
  tolerance?: number;
}

export interface Adjusted {
  state: RigState;
  /** False when the optimiser ran out of steps while the cost was still falling. */
  converged: boolean;
  uncertainty(): Uncertainty;
}

export interface Uncertainty {
  /** The standard deviation of each device's unknowns: 0 when fixed, Infinity when the evidence leaves it open. */
  sensors: number[][];
  projectors: number[][];
  /** The covariance of each sensor's colour correction; null when it was fixed or is left open. */
  colors: (number[][] | null)[];
  /** The covariance of a sensor's unknowns and then a projector's, in which fixed ones have none. */
  ofPair(sensor: number, projector: number): Matrix;
}

/** A fit that has not settled gets this many more steps, since a loose lens creeps along its valley. */
const MAX_FINAL_STEPS = 150;

/** Refines every free parameter of a rig together. Each round measures the noise again, which tightens the robust loss. */
export function adjust(
  start: RigState,
  { views, overlaps, tolerance }: Evidence,
  freedoms: Freedoms,
  rounds = 2,
): Adjusted {
  const unknowns = new Unknowns(freedoms, start);
  const runRound = (from: RigState, maxSteps?: number): Minimum<RigState> => {
    const terms = views.map(({ sensor, projector, sample, worth }) => {
      const devices = [from.sensors[sensor], from.projectors[projector]] as const;
      const direct = withoutGrossMisses(...devices, sample);
      const noise = tolerance
        ? { pixel: tolerance * from.projectors[projector].lens.fx, relativeDepth: 0 }
        : { pixel: estimatePixelSigma(...devices, direct), relativeDepth: RELATIVE_DEPTH_SIGMA };
      return { sensor, projector, direct, noise, weight: worth / Math.max(1, sum(sample.confidences)) };
    });
    const evaluate = (state: RigState, equations: NormalEquations): number => {
      let cost = unknowns.priorCost(state, equations);
      const addTerms = (numbers: number[], costOf: (block: NormalEquations) => number): void => {
        const block = new NormalEquations(numbers.length);
        cost += costOf(block);
        equations.addBlock(block, numbers);
      };
      for (const { sensor, projector, direct, noise, weight } of terms) {
        addTerms([...unknowns.sensors[sensor], ...unknowns.projectors[projector]], (block) =>
          viewCost(state.sensors[sensor], state.projectors[projector], direct, noise, weight, block),
        );
      }
      for (const { first, second, matches, worth } of overlaps) {
        addTerms([...unknowns.sensors[first], ...unknowns.sensors[second]], (block) =>
          overlapCost(
            state.sensors[first],
            state.sensors[second],
            matches,
            worth / Math.max(1, matches.first.length),
            block,
          ),
        );
      }
      return cost;
    };
    return minimise(
      { unknowns: unknowns.size, evaluate, step: (state, delta) => unknowns.step(state, delta) },
      from,
      maxSteps,
    );
  };

  let result = runRound(start);
  for (let round = 1; round < rounds; round++) result = runRound(result.state);
  if (!result.converged) result = runRound(result.state, MAX_FINAL_STEPS);
  return {
    state: result.state,
    converged: result.converged,
    uncertainty() {
      const covariance = result.equations.covariance();
      const sigmaOf = (number: number): number =>
        number < 0 ? 0 : Math.sqrt(covariance?.get(number, number) ?? Number.POSITIVE_INFINITY);
      return {
        sensors: unknowns.sensors.map((own) => own.map(sigmaOf)),
        projectors: unknowns.projectors.map((own) => own.map(sigmaOf)),
        ofPair(sensor, projector) {
          const numbers = [...unknowns.sensors[sensor], ...unknowns.projectors[projector]];
          return new Matrix(
            numbers.map((j) => numbers.map((k) => (j < 0 || k < 0 ? 0 : (covariance?.get(j, k) ?? 0)))),
          );
        },
        colors: unknowns.sensors.map((own) => {
          const numbers = own.slice(COLOR_AT);
          return numbers[0] >= 0 && covariance ? covariance.selection(numbers, numbers).to2DArray() : null;
        }),
      };
    },
  };
}

/** Refines one projector against points that are taken as given. */
export function refineProjector(sample: Correspondences, start: PlacedLens, lens: LensFreedom): PlacedLens {
  // The points may be in any frame, so they are measured from the projector, whose rays have a positive depth.
  const view: ViewEvidence = {
    sensor: 0,
    projector: 0,
    sample: moved(sample, start.projectorFromPoints),
    worth: countOf(sample),
  };
  const { state } = adjust(
    {
      sensors: [{ ...UNBIASED, worldFromSensor: invert(start.projectorFromPoints) }],
      projectors: [{ lens: start.lens, projectorFromWorld: start.projectorFromPoints }],
    },
    { views: [view], overlaps: [] },
    { sensors: [{ pose: false, bias: null }], projectors: [{ pose: true, lens }] },
  );
  return { lens: state.projectors[0].lens, projectorFromPoints: state.projectors[0].projectorFromWorld };
}
