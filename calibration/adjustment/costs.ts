import type { NormalEquations } from '../../shared/math/normal-equations.js';
import { ResidualBatch } from '../../shared/math/residual-batch.js';
import { transform } from '../../shared/math/rigid.js';
import { clamp } from '../../shared/math/scalar.js';
import { median, quantile } from '../../shared/math/statistics.js';
import { dot, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { Correspondences } from '../../shared/rig/observations.js';
import { COLOR_TERMS } from '../color/correction.js';
import { Slide } from '../color/slide.js';
import { countOf, where } from '../correspondences.js';
import type { SurfaceMatches } from '../registration/landmarks.js';
import { PIXEL_TERM_UNKNOWNS, PixelTerm, writeTwistGradient } from './pixel-term.js';
import { COLOR_AT, type ProjectorState, SENSOR_UNKNOWNS, type SensorState, TWIST_SIZE, unbias } from './state.js';

/** The part of a sensor's depth error that averaging does not remove, as a share of the distance. */
export const RELATIVE_DEPTH_SIGMA = 0.001;
const MIN_PIXEL_SIGMA = 0.08;
/** In standard deviations. Cauchy's loss all but ignores what lies far beyond it. */
const ROBUST_SCALE = 2;
const BEHIND_PROJECTOR_SIGMAS = 1e4;
const GROSS = { ofWidth: 0.02, timesQuartile: 20 };

const robustCost = (squared: number): number => ROBUST_SCALE ** 2 * Math.log1p(squared / ROBUST_SCALE ** 2);
const robustWeight = (squared: number): number => 1 / (1 + squared / ROBUST_SCALE ** 2);

/** The points without those that miss grossly. Even under Cauchy's loss, a reflection's many pull together on a loose lens. */
export function withoutGrossMisses(
  sensor: SensorState,
  projector: ProjectorState,
  sample: Correspondences,
): Correspondences {
  const term = new PixelTerm(sensor, projector);
  const { pixels } = sample;
  const misses = new Float64Array(countOf(sample)).map((_, i) =>
    term.evaluate(sample, i, 0, false)
      ? Math.sqrt((term.u - pixels[2 * i]) ** 2 + (term.v - pixels[2 * i + 1]) ** 2)
      : Number.POSITIVE_INFINITY,
  );
  const limit = Math.max(GROSS.ofWidth * projector.lens.width, GROSS.timesQuartile * quantile(misses, 0.25));
  return where(sample, (i) => !(misses[i] > limit));
}

/** The decoding noise that the present residuals suggest, from their part that no depth error could cause. */
export function estimatePixelSigma(sensor: SensorState, projector: ProjectorState, sample: Correspondences): number {
  const { pixels, sources } = sample;
  const term = new PixelTerm(sensor, projector);
  const misses = new Float64Array(sources.length).map((_, i) => {
    if (!term.evaluate(sample, i, 0, false)) return BEHIND_PROJECTOR_SIGMAS;
    const { u, v, uPerDepth, vPerDepth } = term;
    const perDepth = Math.sqrt(uPerDepth ** 2 + vPerDepth ** 2);
    const dv = v - pixels[2 * i + 1];
    return Math.abs(perDepth > 1e-9 ? (uPerDepth * dv - vPerDepth * (u - pixels[2 * i])) / perDepth : dv);
  });
  const MEDIAN_TO_SIGMA = 1.4826;
  // When outliers are the majority the median is one of them, and the lower quartile takes over.
  const QUARTILE_TO_MOST_SIGMA = 10;
  return Math.max(
    MIN_PIXEL_SIGMA,
    Math.min(MEDIAN_TO_SIGMA * median(misses), QUARTILE_TO_MOST_SIGMA * quantile(misses, 0.25)) || 0,
  );
}

/**
 * The cost of a view's Gray-code correspondences. An error in depth moves the predicted pixel along the epipolar line
 * only, so the residual is weighted less in that direction, and linearised at the likeliest depth. Ignoring this would
 * pull each projector towards its sensor, where depth errors have no effect.
 */
export function viewCost(
  sensor: SensorState,
  projector: ProjectorState,
  view: Correspondences,
  { pixel: pixelSigma, relativeDepth }: { pixel: number; relativeDepth: number },
  weight: number,
  equations: NormalEquations,
): number {
  const { points, pixels, confidences } = view;
  const term = new PixelTerm(sensor, projector);
  const { uJacobian, vJacobian } = term;
  const batch = new ResidualBatch(equations);
  let cost = 0;
  for (let i = 0; i < countOf(view); i++) {
    const z = points[3 * i + 2];
    if (!term.evaluate(view, i, 0, false)) {
      cost += confidences[i] * robustCost(BEHIND_PROJECTOR_SIGMAS ** 2);
      continue;
    }
    const depthSigma = relativeDepth * z;
    const perDepth = Math.sqrt(term.uPerDepth ** 2 + term.vPerDepth ** 2);
    const cos = perDepth > 1e-9 ? term.uPerDepth / perDepth : 1;
    const sin = perDepth > 1e-9 ? term.vPerDepth / perDepth : 0;
    const alongSigma = Math.sqrt(pixelSigma ** 2 + (depthSigma * perDepth) ** 2);
    const du = term.u - pixels[2 * i];
    const dv = term.v - pixels[2 * i + 1];
    const alongMiss = (cos * du + sin * dv) / alongSigma;
    const acrossMiss = (cos * dv - sin * du) / pixelSigma;
    const squared = alongMiss ** 2 + acrossMiss ** 2;
    cost += confidences[i] * robustCost(squared);

    const likeliestSlide = clamp((-alongMiss * depthSigma ** 2 * perDepth) / alongSigma, -0.05 * z, 0.05 * z);
    if (!term.evaluate(view, i, likeliestSlide, true)) continue;
    const root = Math.sqrt(weight * confidences[i] * robustWeight(squared));
    for (let direction = 0; direction < 2; direction++) {
      const isAlong = direction === 0;
      const perU = isAlong ? (root * cos) / alongSigma : (-root * sin) / pixelSigma;
      const perV = isAlong ? (root * sin) / alongSigma : (root * cos) / pixelSigma;
      const { rows } = batch;
      const at = batch.next();
      for (let k = 0; k < PIXEL_TERM_UNKNOWNS; k++) rows[at + k] = perU * uJacobian[k] + perV * vJacobian[k];
      rows[at + PIXEL_TERM_UNKNOWNS] = root * (isAlong ? alongMiss : acrossMiss);
    }
  }
  batch.finish();
  return weight * cost;
}

/**
 * The cost of the landmarks that two sensors share. It ties their depths together where no projector can. A miss counts as a
 * share of the corrected depth, since in metres it would pay to shrink the whole room, and noisy sensors would do so.
 */
export function overlapCost(
  first: SensorState,
  second: SensorState,
  matches: SurfaceMatches,
  weight: number,
  equations: NormalEquations,
): number {
  const [a, b] = [new Slide(first.color), new Slide(second.color)];
  const batch = new ResidualBatch(equations);
  let cost = 0;
  matches.first.forEach((_, i) => {
    a.from(matches.first[i], matches.firstNormals[i], 0);
    b.from(matches.second[i], matches.secondNormals[i], 0);
    const [inFirst, inSecond] = [unbias(first, [a.x, a.y, a.z]), unbias(second, [b.x, b.y, b.z])];
    const [depthA, depthB] = [
      first.scale * matches.first[i][2] + first.offset,
      second.scale * matches.second[i][2] + second.offset,
    ];
    const depthsSquared = depthA ** 2 + depthB ** 2;
    const sigma = RELATIVE_DEPTH_SIGMA * Math.sqrt(depthsSquared);
    const miss = subtract(transform(first.worldFromSensor, inFirst), transform(second.worldFromSensor, inSecond));
    const squared = dot(miss, miss) / sigma ** 2;
    cost += robustCost(squared);
    const root = Math.sqrt(weight * robustWeight(squared)) / sigma;
    const { rows } = batch;
    for (let axis = 0; axis < 3; axis++) {
      const at = batch.next();
      writeWorldAxisGradient(rows, at, first, a, inFirst, axis, root);
      writeWorldAxisGradient(rows, at + SENSOR_UNKNOWNS, second, b, inSecond, axis, -root);
      const perDepthSquared = (-root * miss[axis]) / depthsSquared;
      addToDepthTerms(rows, at, perDepthSquared * depthA, matches.first[i][2]);
      addToDepthTerms(rows, at + SENSOR_UNKNOWNS, perDepthSquared * depthB, matches.second[i][2]);
      rows[at + 2 * SENSOR_UNKNOWNS] = root * miss[axis];
    }
  });
  batch.finish();
  return weight * cost;
}

/** Adds a derivative by the corrected depth to the gradient by a sensor's offset and scale. */
function addToDepthTerms(rows: Float64Array, at: number, perDepth: number, reading: number): void {
  rows[at + TWIST_SIZE] += perDepth;
  rows[at + TWIST_SIZE + 1] += perDepth * reading;
}

/** The gradient of one world coordinate of a measured point by its sensor's unknowns, times a factor. */
function writeWorldAxisGradient(
  rows: Float64Array,
  at: number,
  { worldFromSensor: { rotation }, scale, spread }: SensorState,
  { z, perTerm }: Slide,
  unbiased: Vec3,
  axis: number,
  factor: number,
): void {
  const hx = factor * rotation[3 * axis];
  const hy = factor * rotation[3 * axis + 1];
  const hz = factor * rotation[3 * axis + 2];
  const sideways = hx * unbiased[0] + hy * unbiased[1];
  const perDepth = sideways / unbiased[2] + hz;
  writeTwistGradient(rows, at, unbiased[0], unbiased[1], unbiased[2], hx, hy, hz);
  rows[at + TWIST_SIZE] = perDepth;
  rows[at + TWIST_SIZE + 1] = perDepth * z;
  rows[at + TWIST_SIZE + 2] = sideways / spread;
  const perAcross = (spread * unbiased[2]) / z;
  const perMeasuredDepth = scale * perDepth - sideways / z;
  for (let term = 0, k = 0; term < COLOR_TERMS; term++, k += 3)
    rows[at + COLOR_AT + term] =
      perAcross * (hx * perTerm[k] + hy * perTerm[k + 1]) + perMeasuredDepth * perTerm[k + 2];
}
