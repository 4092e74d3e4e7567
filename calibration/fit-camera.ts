import {
  hasHigherTerms,
  type Lens,
  type LensTerm,
  projectInto,
  unproject,
  withoutDistortion,
} from '../shared/geometry/lens.js';
import { minimise } from '../shared/math/levenberg-marquardt.js';
import type { NormalEquations } from '../shared/math/normal-equations.js';
import { compose, fromTwist, IDENTITY, type Rigid, transform } from '../shared/math/rigid.js';
import type { Vec2, Vec3 } from '../shared/math/vec3.js';
import { LENS_TERMS, TWIST_SIZE } from './adjustment/state.js';

export interface Camera {
  lens: Lens;
  cameraFromPoints: Rigid;
}

/** A point, and the pixel at which a maker's library says that a camera images it. */
export interface Imaged {
  point: Vec3;
  pixel: Vec2;
}

export interface CameraFit extends Camera {
  rmsPx: number;
}

/** What a fit may change. */
export interface Freedom {
  terms: readonly LensTerm[];
  pose: boolean;
}

const DERIVATIVE_STEP = 1e-6;
const GRID = 16;

/** How far a camera misses each pixel, as u and v in turn. */
export function missesOf({ lens, cameraFromPoints }: Camera, samples: Imaged[]): number[] {
  const found: Vec2 = [0, 0];
  return samples.flatMap(({ point, pixel }) => {
    projectInto(lens, ...transform(cameraFromPoints, point), found);
    return [found[0] - pixel[0], found[1] - pixel[1]];
  });
}

/** Puts a maker's camera model into ours, by least squares on points that it has imaged. */
export function fitCamera(samples: Imaged[], guess: Camera, { terms, pose }: Freedom): CameraFit {
  const step = ({ lens, cameraFromPoints }: Camera, delta: number[]): Camera => ({
    lens: { ...lens, ...Object.fromEntries(terms.map((term, k) => [term, (lens[term] ?? 0) + delta[k]])) },
    cameraFromPoints: pose ? compose(fromTwist(delta, terms.length), cameraFromPoints) : cameraFromPoints,
  });
  const unknowns = terms.length + (pose ? TWIST_SIZE : 0);
  const nudges = Array.from({ length: unknowns }, (_, k) =>
    Array.from({ length: unknowns }, (_, j) => (j === k ? DERIVATIVE_STEP : 0)),
  );
  const evaluate = (camera: Camera, equations?: NormalEquations): number => {
    const misses = missesOf(camera, samples);
    const nudged = equations ? nudges.map((nudge) => missesOf(step(camera, nudge), samples)) : [];
    for (const [i, miss] of misses.entries())
      equations?.add(
        nudged.map((each) => (each[i] - miss) / DERIVATIVE_STEP),
        miss,
      );
    return misses.reduce((total, miss) => total + miss * miss, 0);
  };
  const { state, cost } = minimise({ unknowns, evaluate, step }, guess);
  return { ...state, rmsPx: Math.sqrt(cost / samples.length) };
}

/** Pixels spread evenly over an image, out to its corners. */
export function pixelsAcross({ width, height }: Lens): Vec2[] {
  return Array.from({ length: (GRID + 1) ** 2 }, (_, k) => [
    ((k % (GRID + 1)) * (width - 1)) / GRID,
    (Math.floor(k / (GRID + 1)) * (height - 1)) / GRID,
  ]);
}

/** The nearest lens that has only `k1` and `k2`, for formats that hold no more. */
export function withTwoTerms(lens: Lens): Lens {
  if (!hasHigherTerms(lens)) return lens;
  const samples = pixelsAcross(lens).flatMap((pixel) => {
    const point = unproject(lens, ...pixel);
    return point ? [{ point, pixel }] : [];
  });
  const guess = { lens: withoutDistortion(lens), cameraFromPoints: IDENTITY };
  return fitCamera(samples, guess, { terms: LENS_TERMS, pose: false }).lens;
}
