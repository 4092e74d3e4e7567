import type { Vec3 } from '../math/vec3.js';
import type { SensorModel } from './sensor.js';

/** One sensor's still view of the room, on its depth image's grid. */
export interface Scan {
  /** Metres, averaged over frames; 0 where most frames had no reading. */
  depth: Float32Array;
  /** The standard deviation of one frame's depth, in metres. */
  noise: Float32Array;
  /** sRGB for each depth pixel; black where the colour camera does not see it. */
  color: Uint8Array | null;
  gravity: Vec3 | null;
}

/** Throws unless the scan's images have the size of the sensor's depth image. */
export function checkScan(name: string, { depthLens }: SensorModel, { depth, noise, color }: Scan): void {
  const pixels = depthLens.width * depthLens.height;
  if (depth.length !== pixels || noise.length !== pixels || (color && color.length !== 3 * pixels)) {
    throw new Error(`The scan of ${name} does not match its ${depthLens.width}x${depthLens.height} depth image.`);
  }
}
