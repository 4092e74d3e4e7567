import { fitCamera, type Imaged, pixelsAcross } from '../../../../calibration/fit-camera.js';
import type { SensorModel } from '../../../../shared/devices/sensor.js';
import type { Lens } from '../../../../shared/geometry/lens.js';
import { nearestRotation } from '../../../../shared/math/fit-rigid.js';
import { IDENTITY } from '../../../../shared/math/rigid.js';
import { type Mat3, transpose } from '../../../../shared/math/rotation.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import type { Extrinsics, Intrinsics, RealSense } from './library.js';

const FITTED = { terms: ['fx', 'fy', 'cx', 'cy', 'k1', 'k2', 'k3', 'p1', 'p2'], pose: false } as const;

/** The library has five kinds of distortion, none quite OpenCV's, so ours is fitted to its own projection. */
function lensOf(api: RealSense, intrinsics: Intrinsics): Lens {
  const { width, height, fx, fy, ppx: cx, ppy: cy, coefficients } = intrinsics;
  const lens: Lens = { width, height, fx, fy, cx, cy, k1: 0, k2: 0 };
  if (!coefficients.some(Boolean)) return lens;
  const samples = pixelsAcross(lens).map(([u, v]): Imaged => {
    const point: Vec3 = [(u - cx) / fx, (v - cy) / fy, 1];
    const pixel = new Float32Array(2);
    api.project(pixel, intrinsics, Float32Array.from(point));
    return { point, pixel: [pixel[0], pixel[1]] };
  });
  return fitCamera(samples, { lens, cameraFromPoints: IDENTITY }, FITTED).lens;
}

/** The library's axes and pixel centres are ours. */
export function modelOf(
  api: RealSense,
  depth: Intrinsics,
  color: { intrinsics: Intrinsics; colorFromDepth: Extrinsics } | null,
): SensorModel {
  const depthLens = lensOf(api, depth);
  if (!color) return { depthLens, color: null };
  const rotation = nearestRotation(transpose([...color.colorFromDepth.rotation] as Mat3));
  const translation = [...color.colorFromDepth.translation] as Vec3;
  return { depthLens, color: { lens: lensOf(api, color.intrinsics), colorFromDepth: { rotation, translation } } };
}
