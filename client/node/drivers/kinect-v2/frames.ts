import { type Image, mirrorRows, toLuma } from '../../../../shared/devices/image.js';
import type { SensedSkeleton, SensorFrame, Stream } from '../../../../shared/devices/sensor.js';
import { length, normalize, type Vec3 } from '../../../../shared/math/vec3.js';
import { type BodyFrame, COLOR_SIZE, DEPTH_SIZE, type Joint, type MultiSourceFrame } from './package.js';

/** The package saturates its 8-bit infrared at 24% of the sensor's range, and that is all there is to be had. */
const INFRARED_PER_LEVEL = 0xffff / 0xff;

/** The SDK's axes are ours after half a turn about z. */
export const fromSdkAxes = (x: number, y: number, z: number): Vec3 => [-x, -y, z];

/** Undoes the SDK's mirroring and axes. */
export function convertFrame(source: MultiSourceFrame, time: number, streams: Stream[]): SensorFrame {
  const { rawDepth, infrared, color, depthColor, body } = source;
  const frame: SensorFrame = { time, ...floorOf(body) };
  if (streams.includes('depth') && rawDepth) {
    frame.depthMm = mirrorRows(new Uint16Array(new Uint8Array(rawDepth.buffer).buffer), DEPTH_SIZE.width);
    frame.skeletons = trackedJoints(body).map(skeletonOf);
  }
  if (streams.includes('infrared') && infrared) {
    frame.infrared = mirrorRows(new Uint16Array(infrared.buffer), DEPTH_SIZE.width);
    for (let i = 0; i < frame.infrared.length; i++) frame.infrared[i] *= INFRARED_PER_LEVEL;
  }
  const rgba = color ?? depthColor;
  if (rgba && (streams.includes('color') || streams.includes('luma'))) {
    const picture = unmirroredRgb(rgba.buffer, color ? COLOR_SIZE : DEPTH_SIZE);
    if (streams.includes('color')) frame.color = picture;
    if (streams.includes('luma')) frame.luma = toLuma(picture);
  }
  return frame;
}

export function trackedJoints(body: BodyFrame | undefined): Joint[][] {
  return body?.bodies.flatMap(({ tracked, joints }) => (tracked && joints ? [joints] : [])) ?? [];
}

function skeletonOf(joints: Joint[]): SensedSkeleton {
  return {
    positions: Float32Array.from(joints.flatMap((joint) => fromSdkAxes(joint.cameraX, joint.cameraY, joint.cameraZ))),
    confidences: Float32Array.from(joints, ({ trackingState }) => trackingState / 2),
  };
}

function floorOf(body: BodyFrame | undefined): Pick<SensorFrame, 'gravity' | 'heightAboveFloor'> {
  if (!body?.floorClipPlane) return {};
  const { x, y, z, w } = body.floorClipPlane;
  const down = fromSdkAxes(-x, -y, -z);
  return length(down) > 0.5 && w > 0 ? { gravity: normalize(down), heightAboveFloor: w } : {};
}

function unmirroredRgb(rgba: Uint8Array, { width, height }: typeof DEPTH_SIZE): Image {
  const data = new Uint8Array(3 * width * height);
  for (let row = 0, to = 0; row < height; row++) {
    for (let from = 4 * ((row + 1) * width - 1); from >= 4 * row * width; from -= 4) {
      data[to++] = rgba[from];
      data[to++] = rgba[from + 1];
      data[to++] = rgba[from + 2];
    }
  }
  return { width, height, channels: 3, data };
}
