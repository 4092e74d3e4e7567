import { type Camera, fitCamera, type Imaged, pixelsAcross } from '../../../../calibration/fit-camera.js';
import { isInImage, type Lens, unproject } from '../../../../shared/geometry/lens.js';
import { NormalEquations } from '../../../../shared/math/normal-equations.js';
import { IDENTITY } from '../../../../shared/math/rigid.js';
import { scale, type Vec2, type Vec3 } from '../../../../shared/math/vec3.js';
import { COLOR_SIZE } from './package.js';

export const TYPICAL_COLOR_CAMERA: Camera = {
  lens: { ...COLOR_SIZE, fx: 1068, fy: 1068, cx: 967, cy: 550, k1: 0.013, k2: -0.0035 },
  cameraFromPoints: { ...IDENTITY, translation: [-0.052, 0, 0] },
};

const FITTED = { terms: ['fx', 'fy', 'cx', 'cy', 'k1', 'k2', 'p1', 'p2'], pose: true } as const;
const DISTANCES = [1, 4];
const MAX_RMS_PX = 1;

/** The factory describes the colour camera as a cubic in the depth camera's rays, with a parallax. */
function termsOf([px, py, z]: Vec3): number[] {
  const [x, y] = [px / z, py / z];
  return [1, x, y, x * x, x * y, y * y, x ** 3, x * x * y, x * y * y, y ** 3, 1 / z];
}

/**
 * Joints seldom reach the corners, where a lens that was fitted to them strays. So the factory's own model is solved first,
 * which is linear, and ours is then fitted to that over all that both cameras see. Null if the points follow neither.
 */
export function fitColorCamera(samples: Imaged[], depthLens: Lens): Camera | null {
  const [across, down] = [0, 1].map((axis) => {
    const equations = new NormalEquations(termsOf([0, 0, 1]).length);
    for (const { point, pixel } of samples) equations.add(termsOf(point), -pixel[axis]);
    return equations.solve();
  });
  if (!across || !down) return null;
  const pixelOf = (point: Vec3): Vec2 =>
    [across, down].map((factors) => termsOf(point).reduce((total, term, k) => total + term * factors[k], 0)) as Vec2;
  const everywhere = pixelsAcross(depthLens)
    .flatMap((pixel) => DISTANCES.map((z) => scale(unproject(depthLens, ...pixel) ?? [0, 0, 1], z)))
    .map((point) => ({ point, pixel: pixelOf(point) }))
    .filter(({ pixel }) => isInImage(TYPICAL_COLOR_CAMERA.lens, ...pixel));
  // The joints themselves count too, so that a cubic which misses them shows in the residual.
  const fit = fitCamera([...everywhere, ...samples], TYPICAL_COLOR_CAMERA, FITTED);
  return fit.rmsPx < MAX_RMS_PX ? fit : null;
}
