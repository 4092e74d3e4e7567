import { isInImage, type Lens } from '../../../../shared/geometry/lens.js';
import { NormalEquations } from '../../../../shared/math/normal-equations.js';
import { IDENTITY } from '../../../../shared/math/rigid.js';
import type { Vec2, Vec3 } from '../../../../shared/math/vec3.js';
import { fitCamera, type Imaged } from '../fit-camera.js';
import { DEPTH_SIZE } from './package.js';

/** Means of five sensors that the RoomAlive Toolkit measured. Their centres differ by up to 8 pixels. */
export const TYPICAL_DEPTH_LENS: Lens = {
  ...DEPTH_SIZE,
  fx: 367.5,
  fy: 367.5,
  cx: 253,
  cy: 203,
  k1: 0.056,
  k2: -0.164,
};

const MAX_RMS_PX = 0.3;
const UNKNOWNS = 7;
const GRID = { slope: 0.85, step: 0.05 };

/** What multiplies each unknown in u and in v: the centre, the difference of the focal lengths, and four radial terms. */
function termsOf([px, py, z]: Vec3): number[][] {
  const [x, y] = [px / z, py / z];
  const radial = [0, 1, 2, 3].map((power) => (x * x + y * y) ** power);
  return [
    [1, 0, 0, ...radial.map((term) => term * x)],
    [0, 1, y, ...radial.map((term) => term * y)],
  ];
}

/**
 * The SDK's lens has a third radial term, and joints seldom reach the corners. So its own model is solved first, which is
 * linear, and ours is then fitted to that over the whole image. Null if the points follow no such lens.
 */
export function fitDepthLens(samples: Imaged[]): Lens | null {
  const equations = new NormalEquations(UNKNOWNS);
  for (const { point, pixel } of samples)
    for (const [axis, terms] of termsOf(point).entries()) equations.add(terms, -pixel[axis]);
  const solution = equations.solve();
  if (!solution) return null;
  const pixelOf = (point: Vec3): Vec2 =>
    termsOf(point).map((terms) => terms.reduce((total, term, k) => total + term * solution[k], 0)) as Vec2;
  const misses = samples.flatMap(({ point, pixel }) => pixelOf(point).map((value, axis) => value - pixel[axis]));
  if (!(Math.hypot(...misses) / Math.sqrt(samples.length) < MAX_RMS_PX)) return null;

  const everywhere: Imaged[] = [];
  for (let x = -GRID.slope; x <= GRID.slope; x += GRID.step) {
    for (let y = -GRID.slope; y <= GRID.slope; y += GRID.step) {
      const pixel = pixelOf([x, y, 1]);
      if (Math.hypot(x, y) < 1 && isInImage(TYPICAL_DEPTH_LENS, ...pixel)) everywhere.push({ point: [x, y, 1], pixel });
    }
  }
  const { lens, rmsPx } = fitCamera(everywhere, { lens: TYPICAL_DEPTH_LENS, cameraFromPoints: IDENTITY }, 'lens');
  return rmsPx < MAX_RMS_PX ? lens : null;
}
