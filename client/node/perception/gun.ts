import { unproject } from '../../../shared/geometry/lens.js';
import { maxBy, median } from '../../../shared/math/statistics.js';
import { distance, type Vec3 } from '../../../shared/math/vec3.js';
import type { Background } from './background.js';
import { takeBlobs } from './blobs.js';
import type { SensorView } from './sensor-view.js';

/** Bright pixels are noisier, and glints flicker, so they must rise further. */
const RISE = { level: 5000, shareOfUsual: 0.4 };
const SPOT = { minPixels: 2, maxWidthM: 0.12, minFill: 0.45, maxElongation: 4 };
/** More bright pixels than this are sunlight or another sensor's flash. */
const MAX_BRIGHT_SHARE = 0.02;
/** While the trigger is held, the spot may sweep this fast and drop out this long. */
const HELD = { metres: 0.1, metresPerSecond: 6, seconds: 0.09, longestFrame: 0.25 };
/** No hand repeats its aim this exactly, so what does is a blinking lamp. */
const BLINKER = { metres: 0.004, flashes: 3, forgottenAfter: 60, remembered: 200 };
const OUTLINE_PIXELS = 3;
/** Round a spot that blinds the depth, no more than this share of the room is blind too. */
const MOST_BLIND_AROUND = 0.35;
const MOVED_MM = 40;
const ROW_CYCLE = 16;
const ADAPTATION_PER_VISIT = 0.1;

interface Flash {
  position: Vec3;
  time: number;
}

/** Finds the gun's spot in infrared, and reports it once for each pull of the trigger. */
export class GunWatcher {
  /** NaN until the room has shown there. */
  private readonly usual: Float32Array;
  private readonly brighterThan: Uint16Array;
  /** The room's depth when its light was learnt. Once furniture has moved, what is usual there is not known. */
  private readonly learntAtMm: Uint16Array;
  private readonly marks: Uint8Array;
  private shining: Flash[] = [];
  private onsets: Flash[] = [];
  private previousTime = Number.NEGATIVE_INFINITY;
  private cycle = 0;

  constructor(
    private readonly view: SensorView,
    private readonly background: Background,
  ) {
    const pixels = background.depthMm.length;
    this.usual = new Float32Array(pixels).fill(Number.NaN);
    this.brighterThan = new Uint16Array(pixels).fill(0xffff);
    this.learntAtMm = new Uint16Array(pixels);
    this.marks = new Uint8Array(pixels);
  }

  shots(infrared: Uint16Array, depthMm: Uint16Array, time: number): Vec3[] {
    const spots = this.spots(infrared, depthMm);
    const recent = this.shining.filter(
      (flash) => time - flash.time < (flash.time === this.previousTime ? HELD.longestFrame : HELD.seconds),
    );
    const fresh = spots.filter((spot) => {
      const last = maxBy(recent, ({ position }) => -distance(position, spot));
      if (!last || distance(last.position, spot) > HELD.metres + HELD.metresPerSecond * (time - last.time)) return true;
      recent.splice(recent.indexOf(last), 1);
      return false;
    });
    this.shining = [...recent, ...spots.map((position) => ({ position, time }))];
    this.previousTime = time;

    const earlier = this.onsets
      .filter((flash) => time - flash.time < BLINKER.forgottenAfter)
      .slice(-BLINKER.remembered);
    this.onsets = [...earlier, ...fresh.map((position) => ({ position, time }))];
    return fresh.filter(
      (spot) => earlier.filter(({ position }) => distance(position, spot) < BLINKER.metres).length < BLINKER.flashes,
    );
  }

  private spots(infrared: Uint16Array, depthMm: Uint16Array): Vec3[] {
    const most = MAX_BRIGHT_SHARE * infrared.length;
    const bright = this.markBright(infrared, depthMm, most);
    if (bright.length >= most) {
      this.marks.fill(0);
      return [];
    }
    return takeBlobs(this.marks, bright, this.view.lens.width).flatMap((blob) => {
      const spot = blob.length >= SPOT.minPixels ? this.locate(blob, infrared, depthMm) : null;
      return spot ? [spot] : [];
    });
  }

  /** The pixels of the room that are brighter than usual. It stops soon after it has found `most`. */
  private markBright(infrared: Uint16Array, depthMm: Uint16Array, most: number): number[] {
    const { brighterThan, marks } = this;
    const { nearerThanMm } = this.background;
    const { width, height } = this.view.lens;
    const bright: number[] = [];
    // A spot covers at least two pixels each way, so only one pixel in four needs a first look.
    for (let row = 1; row < height - 1 && bright.length < most; row += 2) {
      for (let seed = row * width + 1, end = seed + width - 2; seed < end; seed += 2) {
        if (infrared[seed] <= brighterThan[seed]) continue;
        for (let k = 0; k < 9; k++) {
          const pixel = seed + (Math.floor(k / 3) - 1) * width + (k % 3) - 1;
          // A spot lies on the room. It may blind the depth under it, but what is nearer is a body or something worn.
          const isOnRoom = depthMm[pixel] === 0 || depthMm[pixel] >= nearerThanMm[pixel];
          if (marks[pixel] || !isOnRoom || infrared[pixel] <= brighterThan[pixel] || this.hasMoved(pixel)) continue;
          marks[pixel] = 1;
          bright.push(pixel);
        }
      }
    }
    return bright;
  }

  /** The centre of a blob's light, on the room. Null unless it is small, round and clear of bodies. */
  private locate(blob: number[], infrared: Uint16Array, depthMm: Uint16Array): Vec3 | null {
    const { lens } = this.view;
    const { depthMm: roomMm, nearerThanMm } = this.background;
    const extent = (values: number[]): number => Math.max(...values) - Math.min(...values) + 1;
    const wide = extent(blob.map((pixel) => pixel % lens.width));
    const tall = extent(blob.map((pixel) => Math.floor(pixel / lens.width)));
    const depths = blob.map((pixel) => roomMm[pixel]).filter((mm) => mm > 0);
    const mm = median(depths);
    const isOnBody = (pixel: number): boolean => depthMm[pixel] > 0 && depthMm[pixel] < nearerThanMm[pixel];
    const besideBody = blob.filter((pixel) => [-1, 1, -lens.width, lens.width].some((step) => isOnBody(pixel + step)));
    const isBlind = 2 * blob.filter((pixel) => depthMm[pixel] === 0).length > blob.length;
    if (
      (isBlind && !this.hasRoomAround(blob, depthMm)) ||
      2 * depths.length < blob.length ||
      2 * besideBody.length > blob.length ||
      (Math.min(wide, tall) * mm) / 1000 / lens.fx > SPOT.maxWidthM ||
      Math.max(wide, tall) > SPOT.maxElongation * Math.min(wide, tall) ||
      blob.length < SPOT.minFill * wide * tall
    )
      return null;
    let [column, row, total] = [0, 0, 0];
    for (const pixel of blob) {
      const light = infrared[pixel] - this.usual[pixel];
      column += light * (pixel % lens.width);
      row += light * Math.floor(pixel / lens.width);
      total += light;
    }
    const ray = unproject(lens, column / total, row / total);
    return ray && this.view.alongRay(ray[0], ray[1], mm);
  }

  /** A body's outline is bright and gives no depth, and so is a body too near the sensor. A spot has the room all round it. */
  private hasRoomAround(blob: number[], depthMm: Uint16Array): boolean {
    const { width } = this.view.lens;
    const steps = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => OUTLINE_PIXELS * (down * width + right)));
    const around = new Set(blob.flatMap((pixel) => steps.map((step) => pixel + step)));
    for (const pixel of blob) around.delete(pixel);
    const read = [...around].filter((pixel) => depthMm[pixel] > 0);
    return (
      read.length >= (1 - MOST_BLIND_AROUND) * around.size &&
      read.every((pixel) => depthMm[pixel] >= this.background.nearerThanMm[pixel])
    );
  }

  private hasMoved(pixel: number): boolean {
    return Math.abs(this.background.depthMm[pixel] - this.learntAtMm[pixel]) > MOVED_MM;
  }

  /** Lamps, sunlight and moved furniture become usual within seconds. A body, and the emitter's shadow beside it, never do. */
  adapt(infrared: Uint16Array, depthMm: Uint16Array): void {
    const { width, height } = this.view.lens;
    const { usual, brighterThan, learntAtMm } = this;
    const { nearerThanMm, depthMm: roomMm } = this.background;
    const step = this.cycle === 0 ? 1 : ROW_CYCLE;
    for (let row = this.cycle++ % ROW_CYCLE; row < height; row += step) {
      for (let pixel = row * width; pixel < (row + 1) * width; pixel++) {
        // A lamp blinds the depth as a shadow does, but is not darker.
        const isCovered =
          depthMm[pixel] > 0
            ? depthMm[pixel] < nearerThanMm[pixel]
            : roomMm[pixel] > 0 && !(infrared[pixel] > usual[pixel]);
        if (isCovered) continue;
        const known = Number.isNaN(usual[pixel]) || this.hasMoved(pixel) ? infrared[pixel] : usual[pixel];
        learntAtMm[pixel] = roomMm[pixel];
        usual[pixel] = known + ADAPTATION_PER_VISIT * (infrared[pixel] - known);
        brighterThan[pixel] = thresholdOver(usual[pixel]);
      }
    }
  }
}

function thresholdOver(usual: number): number {
  return Math.min(0xffff, usual * (1 + RISE.shareOfUsual) + RISE.level);
}
