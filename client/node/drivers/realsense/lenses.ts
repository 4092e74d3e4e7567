import type { SensorModel } from '../../../../shared/devices/sensor.js';
import type { Lens } from '../../../../shared/geometry/lens.js';
import { nearestRotation } from '../../../../shared/math/fit-rigid.js';
import { compose, IDENTITY } from '../../../../shared/math/rigid.js';
import { type Mat3, transpose } from '../../../../shared/math/rotation.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import { type Camera, fitCamera, type Imaged } from '../fit-camera.js';
import type { Extrinsics, Intrinsics, RealSense } from './library.js';

const GRID = 12;
const DISTANCES = [1, 4];

/** The library has five kinds of distortion, so ours is fitted to its own projection. A slight turn stands in for tangential terms. */
function cameraOf(api: RealSense, intrinsics: Intrinsics, free: 'lens' | 'lens and pose'): Camera {
  const { width, height, fx, fy, ppx: cx, ppy: cy, coefficients } = intrinsics;
  const lens: Lens = { width, height, fx, fy, cx, cy, k1: 0, k2: 0 };
  const pinhole = { lens, cameraFromPoints: IDENTITY };
  if (!coefficients.some(Boolean)) return pinhole;
  const samples: Imaged[] = [];
  for (let k = 0; k < GRID * GRID; k++) {
    const [u, v] = [(((k % GRID) + 0.5) * width) / GRID, ((Math.floor(k / GRID) + 0.5) * height) / GRID];
    for (const z of DISTANCES) {
      const point: Vec3 = [(z * (u - cx)) / fx, (z * (v - cy)) / fy, z];
      const pixel = new Float32Array(2);
      api.project(pixel, intrinsics, Float32Array.from(point));
      samples.push({ point, pixel: [pixel[0], pixel[1]] });
    }
  }
  return fitCamera(samples, pinhole, free);
}

/** The library's axes and pixel centres are ours. */
export function modelOf(
  api: RealSense,
  depth: Intrinsics,
  color: { intrinsics: Intrinsics; colorFromDepth: Extrinsics } | null,
): SensorModel {
  const depthLens = cameraOf(api, depth, 'lens').lens;
  if (!color) return { depthLens, color: null };
  const { lens, cameraFromPoints } = cameraOf(api, color.intrinsics, 'lens and pose');
  const rotation = nearestRotation(transpose([...color.colorFromDepth.rotation] as Mat3));
  const translation = [...color.colorFromDepth.translation] as Vec3;
  return { depthLens, color: { lens, colorFromDepth: compose(cameraFromPoints, { rotation, translation }) } };
}
