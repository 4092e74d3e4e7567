import { turningRadiusSquared } from '../../shared/geometry/lens.js';
import { median, sum } from '../../shared/math/statistics.js';
import { type Adjusted, adjust, type Evidence } from './adjust.js';
import { blockOf, type Fold, foldOf, holdOut } from './evidence.js';
import { PixelTerm } from './pixel-term.js';
import { BIAS_TERMS, type RigState, TWIST_SIZE, UNBIASED } from './state.js';
import { type BiasSigmas, cornerRadiusSquared, type Freedoms, type LensFreedom } from './unknowns.js';

/**
 * How wrong a depth camera may be before anything is known about it. The Azure Kinect's data sheet allows an offset of
 * 11 mm, and the RealSense D400's allows 2% of the distance, taken as two deviations. The depth lenses of eight recorded
 * Kinect v2s differ by 0.3%, which bounds what their factory can have got wrong.
 */
export const WIDE_BIAS: BiasSigmas = { offset: 0.011, scale: 0.01, spread: 0.003 };
const NARROWEST_BIAS_SHARE = 0.02;
const BIAS_ROUNDS = 4;
/** Distortion must lower the held-out error by this factor to be believed. */
const DISTORTION_GAIN = 0.97;

export interface ChosenModel extends Adjusted {
  /** The same model fitted without each fold, to judge that fold's points by. */
  withoutFold: [RigState, RigState];
}

/**
 * Adjusts the rig jointly, letting the data say how rich the model is: how biased the sensors are, and which projectors
 * have distortion. `freedoms` is the most that may change.
 */
export function chooseModel(start: RigState, evidence: Evidence, freedoms: Freedoms): ChosenModel {
  const sizes = start.projectors.map(({ lens }) => lens);
  const rich = narrowBiasPriors(adjust(start, evidence, freedoms, 3), evidence, freedoms);
  const folds = [holdOut(evidence, sizes, 0), holdOut(evidence, sizes, 1)];
  const crossFit = (from: RigState, allowed: Freedoms): [RigState, RigState] => [
    adjust(from, folds[0], allowed, 1).state,
    adjust(from, folds[1], allowed, 1).state,
  ];
  const restrict = (keepsDistortion: (projector: number) => boolean): { fit: Adjusted; allowed: Freedoms } => {
    const lensOf = (i: number): LensFreedom => {
      const { lens } = freedoms.projectors[i];
      return lens === 'radial' && !keepsDistortion(i) ? 'pinhole' : lens;
    };
    const allowed = {
      ...rich.freedoms,
      projectors: freedoms.projectors.map(({ pose }, i) => ({ pose, lens: lensOf(i) })),
    };
    const projectors = rich.fit.state.projectors.map((projector, i) => {
      return lensOf(i) === 'pinhole' ? { ...projector, lens: { ...projector.lens, k1: 0, k2: 0 } } : projector;
    });
    return { fit: adjust({ ...rich.fit.state, projectors }, evidence, allowed), allowed };
  };

  const plain = restrict(() => false);
  const richFolds = crossFit(rich.fit.state, rich.freedoms);
  const plainFolds = crossFit(plain.fit.state, plain.allowed);
  const distorted = rich.fit.state.projectors.map(({ lens }, i) => {
    const invertible = turningRadiusSquared(lens) > 1.2 * cornerRadiusSquared(lens);
    return invertible && heldOutError(richFolds, evidence, i) < DISTORTION_GAIN * heldOutError(plainFolds, evidence, i);
  });
  if (distorted.every(Boolean)) return { ...rich.fit, withoutFold: richFolds };
  if (!distorted.some(Boolean)) return { ...plain.fit, withoutFold: plainFolds };
  const mixed = restrict((i) => distorted[i]);
  return { ...mixed.fit, withoutFold: crossFit(mixed.fit.state, mixed.allowed) };
}

/**
 * Learns the priors from the sensors themselves (MacKay's evidence update). Where the overlaps reveal no bias of some
 * kind, its prior closes, and the directions that overlaps cannot see stop drifting with the noise.
 */
function narrowBiasPriors(first: Adjusted, evidence: Evidence, wide: Freedoms): { fit: Adjusted; freedoms: Freedoms } {
  const biased = [...wide.sensors.keys()].filter((i) => wide.sensors[i].bias);
  let [fit, freedoms, prior] = [first, wide, WIDE_BIAS];
  for (let round = 0; round < BIAS_ROUNDS && biased.length > 0; round++) {
    const sigmas = fit.uncertainty().sensors;
    const next = { ...prior };
    for (const [k, term] of BIAS_TERMS.entries()) {
      const determined = sum(biased.map((i) => 1 - (sigmas[i][TWIST_SIZE + k] / prior[term]) ** 2));
      const spread = Math.sqrt(sum(biased.map((i) => (fit.state.sensors[i][term] - UNBIASED[term]) ** 2)) / determined);
      if (Number.isFinite(spread))
        next[term] = Math.min(2 * WIDE_BIAS[term], Math.max(NARROWEST_BIAS_SHARE * WIDE_BIAS[term], spread));
    }
    prior = next;
    freedoms = { ...wide, sensors: wide.sensors.map((sensor) => ({ ...sensor, bias: sensor.bias && next })) };
    fit = adjust(fit.state, evidence, freedoms, 1);
  }
  return { fit, freedoms };
}

function heldOutError(withoutFold: [RigState, RigState], evidence: Evidence, projector: number): number {
  const errors = evidence.views
    .filter((view) => view.projector === projector)
    .flatMap(({ sensor, sample }) => {
      const terms = withoutFold.map((state) => new PixelTerm(state.sensors[sensor], state.projectors[projector]));
      const { pixels } = sample;
      return Array.from(sample.sources, (_, i) => {
        const fold: Fold = foldOf(blockOf(withoutFold[0].projectors[projector].lens, sample, i));
        const term = terms[fold];
        const inFront = term.evaluate(sample, i, 0, false);
        return inFront ? Math.hypot(term.u - pixels[2 * i], term.v - pixels[2 * i + 1]) : Number.POSITIVE_INFINITY;
      });
    });
  return median(errors);
}
