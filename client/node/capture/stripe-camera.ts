import sharp from 'sharp';
import { type Change, findChange } from '../../../calibration/graycode/change.js';
import { crop, type Image, type Region, toLuma } from '../../../shared/devices/image.js';
import type { Sensor, SensorFrame } from '../../../shared/devices/sensor.js';

/** A change has settled when the next frame adds less than this to it. */
const SETTLED_GROWTH = 1.1;

export interface RawSighting {
  region: Region;
  frames: Image[];
}

/** One sensor's colour camera during a capture. Times are on the sensor's clock. */
export class StripeCamera {
  private remembered: Image | null = null;
  private inProgress: RawSighting | null = null;
  private readonly kept = new Map<string, Promise<Uint8Array>[]>();

  constructor(private readonly sensor: Pick<Sensor, 'info' | 'read'>) {}

  async remember(): Promise<void> {
    // Also ends a `watch` that is still running.
    this.remembered = null;
    this.remembered = this.lumaOf(await this.sensor.read());
  }

  /** The first frame in which the picture has changed fully. */
  async watch(until: number): Promise<(Change & { time: number }) | null> {
    const before = this.remembered;
    let seen: (Change & { time: number }) | null = null;
    while (before && before === this.remembered) {
      const frame = await this.sensor.read();
      const change = findChange(before, this.lumaOf(frame));
      if (seen && change && change.share < SETTLED_GROWTH * seen.share) return seen;
      seen = change && { ...change, time: frame.time };
      if (!seen && frame.time > until) break;
    }
    return null;
  }

  async grab(index: number, notBefore: number, region: Region): Promise<void> {
    let frame = await this.sensor.read();
    while (frame.time < notBefore) frame = await this.sensor.read();
    const image = this.lumaOf(frame);
    if (region.x + region.width > image.width || region.y + region.height > image.height)
      throw new Error('The region is outside the colour image.');
    this.inProgress ??= { region, frames: [] };
    this.inProgress.frames[index] = crop(image, region);
  }

  get sighting(): RawSighting {
    if (!this.inProgress) throw new Error('No frames have been grabbed.');
    return this.inProgress;
  }

  /** Ends the sighting in progress, and keeps its frames as PNGs. */
  finish(projector: string): RawSighting {
    const { sighting } = this;
    this.inProgress = null;
    const pngs = sighting.frames.map(({ data, width, height }) =>
      sharp(data, { raw: { width, height, channels: 1 } })
        .toColourspace('b-w')
        .png({ compressionLevel: 1 })
        .toBuffer(),
    );
    this.kept.set(projector, pngs);
    return sighting;
  }

  keptFrame(projector: string, index: number): Promise<Uint8Array> {
    return (
      this.kept.get(projector)?.[index] ??
      Promise.reject(new Error(`There is no frame ${index} of projector ${projector}.`))
    );
  }

  private lumaOf(frame: SensorFrame): Image {
    const image = frame.luma ?? frame.color;
    if (!image) throw new Error(`${this.sensor.info.product} gave no colour image, and calibration needs one.`);
    return toLuma(image);
  }
}
