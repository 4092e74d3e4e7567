import { colorOnDepthGrid } from '../../../shared/devices/color-mapping.js';
import type { Scan } from '../../../shared/devices/scan.js';
import type { Sensor, SensorFrame } from '../../../shared/devices/sensor.js';
import { quantile, sum } from '../../../shared/math/statistics.js';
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
  const tally = new Tally(pixels);
  let gravity: Vec3 | null = null;
  let frame: SensorFrame | undefined;
  while (frames.length < FRAMES) {
    frame = await sensor.read();
    if (frame.depthMm?.length !== pixels)
      throw new Error(`${sensor.info.product} gave a depth frame that does not match its lens.`);
    frames.push(frame.depthMm);
    tally.add(frame.depthMm);
    if (frame.gravity) gravity = add(gravity ?? [0, 0, 0], frame.gravity);
  }
  const { depth, noise } = averageBackground(frames, tally);
  const color = frame?.color ? colorOnDepthGrid(model, depth, frame.color) : null;
  // The colour is the last frame's, so it is unknown behind anyone who was there then.
  frames[FRAMES - 1].forEach((mm, i) => {
    if (mm > 0 && mm < 1000 * depth[i] - spreadMm(1000 * depth[i])) color?.fill(0, 3 * i, 3 * i + 3);
  });
  return { depth, noise, color, gravity: gravity && normalize(gravity) };
}

/** Of each pixel's readings, in millimetres. */
class Tally {
  readonly counts: Uint8Array;
  readonly nearest: Uint16Array;
  readonly farthest: Uint16Array;
  readonly totals: Int32Array;
  readonly squares: Float64Array;

  constructor(pixels: number) {
    this.counts = new Uint8Array(pixels);
    this.nearest = new Uint16Array(pixels).fill(0xffff);
    this.farthest = new Uint16Array(pixels);
    this.totals = new Int32Array(pixels);
    this.squares = new Float64Array(pixels);
  }

  add(frame: Uint16Array): void {
    const { counts, nearest, farthest, totals, squares } = this;
    for (let i = 0; i < frame.length; i++) {
      const mm = frame[i];
      if (mm === 0) continue;
      counts[i]++;
      if (mm < nearest[i]) nearest[i] = mm;
      if (mm > farthest[i]) farthest[i] = mm;
      totals[i] += mm;
      squares[i] += mm * mm;
    }
  }
}

function averageBackground(frames: Uint16Array[], tally: Tally): Pick<Scan, 'depth' | 'noise'> {
  const { counts, nearest, farthest, totals, squares } = tally;
  const depth = new Float32Array(counts.length);
  const noise = new Float32Array(counts.length);
  for (let i = 0; i < depth.length; i++) {
    if (2 * counts[i] <= frames.length) continue;
    let kept = counts[i];
    let total = totals[i];
    let square = squares[i];
    if (farthest[i] - nearest[i] > spreadMm(farthest[i])) {
      const readings = backgroundAt(frames, i);
      [kept, total, square] = [readings.length, sum(readings), sum(readings.map((mm) => mm * mm))];
    }
    if (kept < MIN_BACKGROUND_FRAMES) continue;
    depth[i] = total / kept / 1000;
    // A pixel that was disturbed is trusted less.
    noise[i] = ((counts[i] / kept) * Math.sqrt(kept * square - total * total)) / kept / 1000;
  }
  return { depth, noise };
}

/** The readings of the room, at a pixel that saw more than one thing. */
function backgroundAt(frames: Uint16Array[], pixel: number): number[] {
  const readings = frames.map((frame) => frame[pixel]).filter((mm) => mm > 0);
  const anchor = quantile(readings, (readings.length - MIN_BACKGROUND_FRAMES + 0.5) / readings.length);
  return readings.filter((mm) => Math.abs(mm - anchor) <= spreadMm(anchor));
}
