import sharp from 'sharp';
import type { Clock } from '../../../shared/devices/clock.js';
import { type Image, thinned } from '../../../shared/devices/image.js';
import type { SensorFrame, SensorInfo, Stream } from '../../../shared/devices/sensor.js';
import { clamp } from '../../../shared/math/scalar.js';
import { quantile } from '../../../shared/math/statistics.js';
import type { PreviewStream } from '../../../shared/protocol/overview.js';
import { within } from '../drivers/patience.js';
import { thinDepth } from './glance.js';

const WIDTH = 400;
/** A stream that was started for a viewer stops this long after the last request. */
const LEASE_SECONDS = 1.5;
const PATIENCE_SECONDS = 5;
const RANGE_MM = { near: 500, far: 5500 };
/** From near to far. It falls in brightness all the way, so it reads without its hues. */
const DEPTH_COLORS = [
  [255, 244, 190],
  [255, 176, 72],
  [214, 84, 96],
  [104, 56, 148],
  [28, 38, 92],
];

/** Small live pictures of one sensor, made only on request. */
export class Viewfinder {
  private readonly waiting = new Map<(image: Image) => void, { stream: PreviewStream; borrows: boolean }>();
  private lease: { stream: PreviewStream; until: number } | null = null;

  constructor(private readonly clock: Clock) {}

  /** A JPEG of the next frame that has this stream. Unless it `maySwitch`, only streams that run anyway are seen. */
  async picture(stream: PreviewStream, maySwitch: boolean): Promise<Uint8Array> {
    const borrows = maySwitch && stream !== 'depth';
    let take = (_: Image): void => {};
    const taken = new Promise<Image>((resolve) => {
      take = resolve;
    });
    this.waiting.set(take, { stream, borrows });
    const { data, ...raw } = await within(PATIENCE_SECONDS, taken, 'no frame came').finally(() =>
      this.waiting.delete(take),
    );
    return sharp(data, { raw }).jpeg({ quality: 75 }).toBuffer();
  }

  /** The streams to run now, given those that the sensor's own work wants. Viewers of clashing streams take turns. */
  streams(usual: Stream[], { streams, exclusive }: SensorInfo): Stream[] {
    const leased = this.lease && this.clock.now() < this.lease.until ? this.lease : null;
    const wanted = ([...this.waiting.values()].find(({ borrows }) => borrows) ?? leased)?.stream;
    if (!wanted || usual.includes(wanted) || !streams.includes(wanted)) return usual;
    const clashes = (stream: Stream): boolean =>
      exclusive.some((pair) => pair.includes(stream) && pair.includes(wanted));
    return [...usual.filter((stream) => !clashes(stream)), wanted];
  }

  /** Copies what it needs at once, because the frame's buffers then go to another thread. */
  offer(frame: SensorFrame, info: SensorInfo): void {
    for (const [resolve, { stream, borrows }] of this.waiting) {
      const image = imageOf(frame, stream, info);
      if (!image) continue;
      if (borrows) this.lease = { stream, until: this.clock.now() + LEASE_SECONDS };
      this.waiting.delete(resolve);
      resolve(image);
    }
  }
}

function imageOf({ color, depthMm, infrared }: SensorFrame, stream: PreviewStream, info: SensorInfo): Image | null {
  if (stream === 'color') return color ? thinned(color, Math.ceil(color.width / WIDTH)) : null;
  const source = stream === 'depth' ? depthMm : infrared;
  if (!source) return null;
  const lens = info.model.depthLens;
  const stride = Math.ceil(lens.width / WIDTH);
  const size = { width: Math.ceil(lens.width / stride), height: Math.ceil(lens.height / stride) };
  const values = thinDepth(source, lens, stride);
  return stream === 'depth'
    ? { ...size, channels: 3, data: paintDepth(values) }
    : { ...size, channels: 1, data: exposeInfrared(values) };
}

function paintDepth(depthMm: Uint16Array): Uint8Array {
  const rgb = new Uint8Array(3 * depthMm.length);
  for (let i = 0; i < depthMm.length; i++) {
    if (depthMm[i] === 0) continue;
    const along = clamp((depthMm[i] - RANGE_MM.near) / (RANGE_MM.far - RANGE_MM.near), 0, 0.999);
    const place = along * (DEPTH_COLORS.length - 1);
    const [from, to] = [DEPTH_COLORS[Math.floor(place)], DEPTH_COLORS[Math.floor(place) + 1]];
    for (let c = 0; c < 3; c++) rgb[3 * i + c] = from[c] + (to[c] - from[c]) * (place % 1);
  }
  return rgb;
}

function exposeInfrared(levels: Uint16Array): Uint8Array {
  const sample = Array.from({ length: levels.length >> 6 }, (_, i) => levels[63 * i]);
  const white = Math.max(1, quantile(sample, 0.99));
  const grey = new Uint8Array(levels.length);
  for (let i = 0; i < grey.length; i++) grey[i] = 255 * Math.sqrt(Math.min(1, levels[i] / white));
  return grey;
}
