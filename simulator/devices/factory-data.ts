import type { SensorInfo, SensorModel } from '../../shared/devices/sensor.js';
import type { Optics } from '../optics/optics.js';
import { SENSOR_PROFILES } from '../optics/sensor-profiles.js';
import type { TrueSensor } from '../optics/true-devices.js';
import { intoDevice, minus, turned } from '../vectors.js';

/** What a sensor says about itself, which is not quite the truth. */
export function factoryData(sensor: TrueSensor): SensorInfo {
  const { kind, depth, color, statedFocal, statedColor, latency } = sensor;
  const stated = turned(color.stance, statedColor.turn);
  const [x, y, z] = [stated.right, stated.down, stated.forward].map((axis) => intoDevice(depth.stance, axis));
  const translation = intoDevice(stated, minus(depth.stance.origin, stated.origin));
  const centre = { centreX: color.centreX + statedColor.centre[0], centreY: color.centreY + statedColor.centre[1] };
  const { product, sharesVideo } = SENSOR_PROFILES[kind];
  return {
    product: `Simulated ${product}`,
    model: {
      depthLens: statedLens(depth, statedFocal.depth),
      color: {
        lens: statedLens({ ...color, ...centre }, statedFocal.color),
        colorFromDepth: { rotation: [...x, ...y, ...z], translation },
      },
    },
    streams: ['depth', 'color', 'luma', 'infrared'],
    exclusive: sharesVideo
      ? [
          ['color', 'infrared'],
          ['luma', 'infrared'],
        ]
      : [],
    latency,
  };
}

function statedLens(
  { width, height, focalX, focalY, centreX, centreY, radial, radialBelow }: Optics,
  error: number,
): SensorModel['depthLens'] {
  return {
    width,
    height,
    fx: focalX * error,
    fy: focalY * error,
    cx: centreX,
    cy: centreY,
    k1: radial[0],
    k2: radial[1],
    ...(radial[2] !== 0 && { k3: radial[2] }),
    ...(radialBelow && { k4: radialBelow[0], k5: radialBelow[1], k6: radialBelow[2] }),
  };
}
