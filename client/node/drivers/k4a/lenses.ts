import type { SensorModel } from '../../../../shared/devices/sensor.js';
import { InputError } from '../../../../shared/errors.js';
import type { Lens } from '../../../../shared/geometry/lens.js';
import { nearestRotation } from '../../../../shared/math/fit-rigid.js';
import type { Rigid } from '../../../../shared/math/rigid.js';
import type { Mat3 } from '../../../../shared/math/rotation.js';
import { scale, type Vec3 } from '../../../../shared/math/vec3.js';
import { BROWN_CONRADY, type Calibration, type CameraCalibration, PART } from './library.js';

/** The library's axes, pixel centres and model of distortion are ours. */
function lensOf({ model, parameters, width, height }: CameraCalibration): Lens {
  if (model !== BROWN_CONRADY)
    throw new InputError(
      `This sensor states its lenses in model ${model}, which only prototypes had. Use a retail one.`,
    );
  const [cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, , , p2, p1] = parameters;
  return { width, height, fx, fy, cx, cy, k1, k2, k3, k4, k5, k6, p1, p2 };
}

export function targetFromSource(
  { extrinsics }: Calibration,
  target: keyof typeof PART,
  source: keyof typeof PART,
): Rigid {
  const { rotation, translationMm } = extrinsics[4 * PART[source] + PART[target]];
  return { rotation: nearestRotation([...rotation] as Mat3), translation: scale([...translationMm] as Vec3, 0.001) };
}

export function modelOf(calibration: Calibration): SensorModel & { color: object } {
  return {
    depthLens: lensOf(calibration.depth),
    color: { lens: lensOf(calibration.color), colorFromDepth: targetFromSource(calibration, 'color', 'depth') },
  };
}
