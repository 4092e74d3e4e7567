import sharp from 'sharp';
import { type Change, findChange } from '../../../calibration/graycode/change.js';
import { crop, type Image, type Region, thinned, toLuma } from '../../../shared/devices/image.js';
import type { Sensor, SensorFrame, SensorModel } from '../../../shared/devices/sensor.js';
import { meterStripes } from './meter.js';

/** A change has settled when it is this share of its final extent. */
const SETTLED_SHARE = 0.8;
const BURST_SECONDS = 0.16;
const TAKEN_WIDTH = 640;

interface TimedChange extends Change {
  time: number;
  /** The change may have come this much earlier, unseen. */
  sinceLastFrame: number;
}

export interface RawSighting {
  region: Region;
  frames: Image[];
}

/** One sensor's colour camera during a capture. Times are on the sensor's clock. */
export class StripeCamera {
  private remembered: { image: Image; time: number } | null = null;
  private isMetered = false;
  private grabbed: { index: number; region: Region; frame: SensorFrame } | null = null;
  private inProgress: RawSighting | null = null;
  private readonly kept = new Map<string, Promise<Uint8Array>[]>();

  constructor(private readonly sensor: Pick<Sensor, 'info' | 'read' | 'holdExposure'>) {}

  get model(): SensorModel {
    return this.sensor.info.model;
  }

  /** `isLit` says that stripes have appeared since the last call. Exposure is then fixed on them, until a call without it. */
  async remember(isLit = false): Promise<void> {
    const dark = this.isMetered ? null : this.remembered?.image;
    // Also ends a `watch` that is still running.
    this.remembered = null;
    if (isLit && dark) await meterStripes(this.sensor, dark, async () => this.lumaOf(await this.sensor.read()));
    if (!isLit && this.isMetered) await this.sensor.holdExposure?.(null);
    this.isMetered = isLit;
    const frame = await this.sensor.read();
    this.remembered = { image: this.lumaOf(frame), time: frame.time };
  }

  /** The first frame in which the picture has changed fully. */
  async watch(until: number): Promise<TimedChange | null> {
    const before = this.remembered;
    for (let lastTime = before?.time ?? 0; before && before === this.remembered; ) {
      // Looking at a frame can take longer than a frame lasts, so they are gathered first.
      const frames = await this.readBurst();
      const changeIn = (frame: SensorFrame): Change | null => findChange(before.image, this.lumaOf(frame));
      if (changeIn(frames[frames.length - 1]))
        return firstSettled([...frames, await this.sensor.read()], lastTime, changeIn);
      lastTime = frames[frames.length - 1].time;
      if (lastTime > until) break;
    }
    return null;
  }

  /** Returns as soon as the frame has arrived. It is cropped while the next pattern is on its way. */
  async grab(index: number, notBefore: number, region: Region): Promise<void> {
    this.keepGrabbed();
    let frame = await this.sensor.read();
    while (frame.time < notBefore) frame = await this.sensor.read();
    this.grabbed = { index, region, frame };
  }

  get sighting(): RawSighting {
    this.keepGrabbed();
    if (!this.inProgress) throw new Error('No frames have been grabbed.');
    return this.inProgress;
  }

  /** Ends the sighting in progress, and keeps its first `count` frames as PNGs. */
  finish(projector: string, count: number): RawSighting & { rest: Image[] } {
    const { sighting } = this;
    this.inProgress = null;
    const rest = sighting.frames.splice(count);
    const pngs = sighting.frames.map(({ data, width, height }) =>
      sharp(data, { raw: { width, height, channels: 1 } })
        .toColourspace('b-w')
        .png({ compressionLevel: 1 })
        .toBuffer(),
    );
    this.kept.set(projector, pngs);
    return { ...sighting, rest };
  }

  /** Ends the sighting in progress, and keeps nothing of it. */
  takeFrames(): (Image & { channels: 1 })[] {
    const { frames } = this.sighting;
    this.inProgress = null;
    return frames.map((frame) => ({ ...thinned(frame, Math.ceil(frame.width / TAKEN_WIDTH)), channels: 1 }));
  }

  keptFrame(projector: string, index: number): Promise<Uint8Array> {
    return (
      this.kept.get(projector)?.[index] ??
      Promise.reject(new Error(`There is no frame ${index} of projector ${projector}.`))
    );
  }

  private async readBurst(): Promise<SensorFrame[]> {
    const frames = [await this.sensor.read()];
    while (frames[frames.length - 1].time < frames[0].time + BURST_SECONDS) frames.push(await this.sensor.read());
    return frames;
  }

  private keepGrabbed(): void {
    if (!this.grabbed) return;
    const { index, region, frame } = this.grabbed;
    this.grabbed = null;
    const image = this.lumaOf(frame);
    if (region.x + region.width > image.width || region.y + region.height > image.height)
      throw new Error('The region is outside the colour image.');
    this.inProgress ??= { region, frames: [] };
    this.inProgress.frames[index] = crop(image, region);
  }

  private lumaOf(frame: SensorFrame): Image {
    const image = frame.luma ?? frame.color;
    if (!image) throw new Error(`${this.sensor.info.product} gave no colour image, and calibration needs one.`);
    return toLuma(image);
  }
}

/** Bisects frames of which the last shows the whole change. */
function firstSettled(
  frames: SensorFrame[],
  timeBefore: number,
  changeIn: (frame: SensorFrame) => Change | null,
): TimedChange | null {
  const whole = changeIn(frames[frames.length - 1]);
  if (!whole) return null;
  let [unsettled, settled] = [-1, frames.length - 1];
  while (settled - unsettled > 1) {
    const middle = (unsettled + settled) >> 1;
    if ((changeIn(frames[middle])?.share ?? 0) >= SETTLED_SHARE * whole.share) settled = middle;
    else unsettled = middle;
  }
  const { time } = frames[settled];
  return { ...whole, time, sinceLastFrame: time - (frames[settled - 1]?.time ?? timeBefore) };
}
