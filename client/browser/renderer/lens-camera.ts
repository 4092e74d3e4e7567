import { Matrix4, PerspectiveCamera } from 'three';
import type { Lens } from '../../../shared/geometry/lens.js';
import { rigidToMatrix } from '../../../shared/geometry/rigid-matrix.js';
import type { Rigid } from '../../../shared/math/rigid.js';

export const NEAR_M = 0.1;
/** Past the diagonal of the largest room. */
export const FAR_M = 150;

/** The one place where a lens becomes a three camera. Distortion is not a camera's business, so give it a pinhole. */
export function lensCamera({ width, height, fx, fy, cx, cy }: Lens, worldFromDevice: Rigid): PerspectiveCamera {
  const camera = new PerspectiveCamera();
  // Devices look along +Z with +Y down; three's cameras along -Z with +Y up.
  rigidToMatrix(worldFromDevice)
    .multiply(new Matrix4().makeScale(1, -1, -1))
    .decompose(camera.position, camera.quaternion, camera.scale);
  camera.updateMatrixWorld();
  const left = (-(cx + 0.5) / fx) * NEAR_M;
  const top = ((cy + 0.5) / fy) * NEAR_M;
  camera.projectionMatrix.makePerspective(
    left,
    left + (width / fx) * NEAR_M,
    top,
    top - (height / fy) * NEAR_M,
    NEAR_M,
    FAR_M,
  );
  camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
  return camera;
}
