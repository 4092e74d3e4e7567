import { LENS_TERMS, TWIST_SIZE } from '../../../calibration/adjustment/state.js';
import { type Lens, projectInto } from '../../../shared/geometry/lens.js';
import { minimise } from '../../../shared/math/levenberg-marquardt.js';
import type { NormalEquations } from '../../../shared/math/normal-equations.js';
import { compose, fromTwist, type Rigid, transform } from '../../../shared/math/rigid.js';
import type { Vec2, Vec3 } from '../../../shared/math/vec3.js';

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

const DERIVATIVE_STEP = 1e-6;

/** How far a camera misses each pixel, as u and v in turn. */
export function missesOf({ lens, cameraFromPoints }: Camera, samples: Imaged[]): number[] {
  const found: Vec2 = [0, 0];
  return samples.flatMap(({ point, pixel }) => {
    projectInto(lens, ...transform(cameraFromPoints, point), found);
    return [found[0] - pixel[0], found[1] - pixel[1]];
  });
}

function step({ lens, cameraFromPoints }: Camera, delta: number[]): Camera {
  const stepped = { ...lens };
  for (const [k, term] of LENS_TERMS.entries()) stepped[term] += delta[k];
  const hasPose = delta.length > LENS_TERMS.length;
  return {
    lens: stepped,
    cameraFromPoints: hasPose ? compose(fromTwist(delta, LENS_TERMS.length), cameraFromPoints) : cameraFromPoints,
  };
}

/** Puts a maker's camera model into ours, by least squares on points that it has imaged. */
export function fitCamera(samples: Imaged[], guess: Camera, free: 'lens' | 'lens and pose'): CameraFit {
  const unknowns = LENS_TERMS.length + (free === 'lens' ? 0 : TWIST_SIZE);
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
