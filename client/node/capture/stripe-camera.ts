import { findChange } from '../../../calibration/graycode/change.js';
import { cropWithout, type Image, type Region, thinned, toLuma } from '../../../shared/devices/image.js';
import type { Sensor, SensorFrame, SensorModel } from '../../../shared/devices/sensor.js';
import { meterStripes } from './meter.js';
import { compressStripes } from './stripe-photographs.js';
import { type Look, type TimedChange, timeChange } from './time-change.js';

const BURST_SECONDS = 0.16;
const TAKEN_WIDTH = 640;

export interface RawSighting {
  region: Region;
  frames: Image[];
}

/** What to keep of a frame, and where. */
interface Grab {
  projector: string;
  index: number;
  region: Region;
  without: Region[];
}

/** One sensor's colour camera during a capture. Times are on the sensor's clock. */
export class StripeCamera {
  private remembered: { image: Image; time: number } | null = null;
  private isMetered = false;
  /** The last frame that was read for a grab, once those before it have been served. */
  private newest: Promise<SensorFrame | null> = Promise.resolve(null);
  private readonly uncropped: (Grab & { frame: SensorFrame })[] = [];
  /** Both by projector. */
  private readonly inProgress = new Map<string, RawSighting>();
  private readonly kept = new Map<string, Uint8Array[]>();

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
      if (findChange(before.image, this.lumaOf(frames[frames.length - 1]))) {
        frames.push(await this.sensor.read());
        const looks = frames.map((frame): Look => ({ time: frame.time, image: () => this.lumaOf(frame) }));
        return timeChange(before.image, looks, lastTime);
      }
      lastTime = frames[frames.length - 1].time;
      if (lastTime > until) break;
    }
    return null;
  }

  /**
   * Keeps the first frame from `notBefore` on, and returns its time as soon as it has arrived. Grabs are served in the order
   * asked, and one frame may serve several projectors.
   */
  async grab(wanted: Grab, notBefore: number): Promise<number> {
    const arrival = this.newest.then(async (newest) => {
      let frame = newest;
      while (!frame || frame.time < notBefore) {
        // Done while the next pattern is on its way.
        this.cropGrabbed();
        frame = await this.sensor.read();
      }
      this.uncropped.push({ ...wanted, frame });
      return frame;
    });
    this.newest = arrival.catch(() => null);
    return (await arrival).time;
  }

  sightingOf(projector: string): RawSighting {
    this.cropGrabbed();
    const sighting = this.inProgress.get(projector);
    if (!sighting) throw new Error(`No frames of projector ${projector} have been grabbed.`);
    return sighting;
  }

  /** Ends a sighting, and keeps its first `count` frames as files. `rest` came after them. */
  async finish(projector: string, count: number): Promise<{ region: Region; files: Uint8Array[]; rest: Image[] }> {
    const { region, frames } = this.sightingOf(projector);
    this.inProgress.delete(projector);
    const files: Uint8Array[] = [];
    // One at a time, since the cameras are being read meanwhile.
    for (const frame of frames.splice(0, count)) files.push(await compressStripes(frame));
    this.kept.set(projector, files);
    return { region, files, rest: frames };
  }

  /** Ends a sighting, and keeps nothing of it. */
  takeFrames(projector: string): (Image & { channels: 1 })[] {
    const { frames } = this.sightingOf(projector);
    this.inProgress.delete(projector);
    return frames.map((frame) => ({ ...thinned(frame, Math.ceil(frame.width / TAKEN_WIDTH)), channels: 1 }));
  }

  keptFrame(projector: string, index: number): Uint8Array {
    const file = this.kept.get(projector)?.[index];
    if (!file) throw new Error(`There is no frame ${index} of projector ${projector}.`);
    return file;
  }

  private async readBurst(): Promise<SensorFrame[]> {
    const frames = [await this.sensor.read()];
    while (frames[frames.length - 1].time < frames[0].time + BURST_SECONDS) frames.push(await this.sensor.read());
    return frames;
  }

  private cropGrabbed(): void {
    for (const { projector, index, region, without, frame } of this.uncropped.splice(0)) {
      const image = this.lumaOf(frame);
      if (region.x + region.width > image.width || region.y + region.height > image.height)
        throw new Error('The region is outside the colour image.');
      const sighting = this.inProgress.get(projector) ?? { region, frames: [] };
      this.inProgress.set(projector, sighting);
      sighting.frames[index] = cropWithout(image, region, without);
    }
  }

  private lumaOf(frame: SensorFrame): Image {
    const image = frame.luma ?? frame.color;
    if (!image) throw new Error(`${this.sensor.info.product} gave no colour image, and calibration needs one.`);
    return toLuma(image);
  }
}
