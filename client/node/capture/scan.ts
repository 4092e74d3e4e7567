import { colorOnDepthGrid } from '../../../shared/devices/color-mapping.js';
import type { Scan } from '../../../shared/devices/scan.js';
import type { Sensor, SensorFrame } from '../../../shared/devices/sensor.js';
import { add, normalize, type Vec3 } from '../../../shared/math/vec3.js';

const FRAMES = 30;

/** Averages a second of depth. The sensor must be giving depth, and colour if it has any. */
export async function scanRoom(sensor: Pick<Sensor, 'info' | 'read'>): Promise<Scan> {
  const { model } = sensor.info;
  const pixels = model.depthLens.width * model.depthLens.height;
  const counts = new Uint16Array(pixels);
  const sums = new Float64Array(pixels);
  const squares = new Float64Array(pixels);
  let gravity: Vec3 | null = null;
  let frame: SensorFrame | undefined;
  for (let taken = 0; taken < FRAMES; taken++) {
    frame = await sensor.read();
    const { depthMm } = frame;
    if (depthMm?.length !== pixels)
      throw new Error(`${sensor.info.product} gave a depth frame that does not match its lens.`);
    for (let i = 0; i < pixels; i++) {
      const mm = depthMm[i];
      if (mm === 0) continue;
      counts[i]++;
      sums[i] += mm;
      squares[i] += mm * mm;
    }
    if (frame.gravity) gravity = add(gravity ?? [0, 0, 0], frame.gravity);
  }
  const depth = new Float32Array(pixels);
  const noise = new Float32Array(pixels);
  for (let i = 0; i < pixels; i++) {
    if (2 * counts[i] <= FRAMES) continue;
    const mean = sums[i] / counts[i];
    depth[i] = mean / 1000;
    noise[i] = Math.sqrt(Math.max(0, squares[i] / counts[i] - mean * mean)) / 1000;
  }
  return {
    depth,
    noise,
    color: frame?.color ? colorOnDepthGrid(model, depth, frame.color) : null,
    gravity: gravity && normalize(gravity),
  };
}
