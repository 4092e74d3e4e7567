import { colorOnDepthGrid } from '../../../shared/devices/color-mapping.js';
import type { Scan } from '../../../shared/devices/scan.js';
import type { Sensor, SensorFrame } from '../../../shared/devices/sensor.js';
import { add, normalize, type Vec3 } from '../../../shared/math/vec3.js';

const FRAMES = 30;
/** The room is the farthest thing that a pixel sees in at least this many frames. */
const MIN_BACKGROUND_FRAMES = 6;

/** Readings this far apart are of different things: eight deviations of the noisiest sensor (Nguyen et al. 2012), and a floor. */
const spreadMm = (depthMm: number): number => 30 + 15 * (depthMm / 1000 - 0.4) ** 2;

/**
 * Averages a second of depth, leaving out whoever passes through. The sensor must be giving depth, and colour if it has
 * any.
 */
export async function scanRoom(sensor: Pick<Sensor, 'info' | 'read'>): Promise<Scan> {
  const { model } = sensor.info;
  const pixels = model.depthLens.width * model.depthLens.height;
  const frames: Uint16Array[] = [];
  let gravity: Vec3 | null = null;
  let frame: SensorFrame | undefined;
  while (frames.length < FRAMES) {
    frame = await sensor.read();
    if (frame.depthMm?.length !== pixels)
      throw new Error(`${sensor.info.product} gave a depth frame that does not match its lens.`);
    frames.push(frame.depthMm);
    if (frame.gravity) gravity = add(gravity ?? [0, 0, 0], frame.gravity);
  }
  const { depth, noise } = averageBackground(frames);
  const color = frame?.color ? colorOnDepthGrid(model, depth, frame.color) : null;
  // The colour is the last frame's, so it is unknown behind anyone who was there then.
  frames[FRAMES - 1].forEach((mm, i) => {
    if (mm > 0 && mm < 1000 * depth[i] - spreadMm(1000 * depth[i])) color?.fill(0, 3 * i, 3 * i + 3);
  });
  return { depth, noise, color, gravity: gravity && normalize(gravity) };
}

function averageBackground(frames: Uint16Array[]): Pick<Scan, 'depth' | 'noise'> {
  const depth = new Float32Array(frames[0].length);
  const noise = new Float32Array(depth.length);
  const readings = new Uint16Array(frames.length);
  for (let i = 0; i < depth.length; i++) {
    let count = 0;
    let nearest = 0xffff;
    let farthest = 0;
    for (let k = 0; k < frames.length; k++) {
      const mm = frames[k][i];
      if (mm === 0) continue;
      readings[count++] = mm;
      nearest = Math.min(nearest, mm);
      farthest = Math.max(farthest, mm);
    }
    if (2 * count <= frames.length) continue;
    const isStill = farthest - nearest <= spreadMm(farthest);
    const anchor = isStill ? farthest : readings.subarray(0, count).sort()[count - MIN_BACKGROUND_FRAMES];
    const reach = spreadMm(anchor);
    let kept = 0;
    let total = 0;
    let squares = 0;
    for (let k = 0; k < count; k++) {
      const gap = readings[k] - anchor;
      if (Math.abs(gap) > reach) continue;
      kept++;
      total += gap;
      squares += gap * gap;
    }
    if (kept < MIN_BACKGROUND_FRAMES) continue;
    const mean = total / kept;
    depth[i] = (anchor + mean) / 1000;
    // A pixel that was disturbed is trusted less.
    noise[i] = ((count / kept) * Math.sqrt(Math.max(0, squares / kept - mean * mean))) / 1000;
  }
  return { depth, noise };
}
