import { isPreciseEnough } from '../../../shared/devices/depth-precision.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import {
  add,
  addScaled,
  centroid,
  distance,
  dot,
  length,
  normalize,
  subtract,
  type Vec3,
} from '../../../shared/math/vec3.js';
import type { Background } from './background.js';
import { takeBlobs } from './blobs.js';
import type { Blob, Foreground } from './foreground.js';
import { LIMB_HEIGHT_MM, limbEnds, MAX_GAP_ALONG_RAY_MM } from './limb-ends.js';
import type { SensorView } from './sensor-view.js';

/** A hand or a foot that lies on a surface in one frame. */
export interface Press {
  by: 'touch' | 'stomp';
  position: Vec3;
  normal: Vec3;
  /** How high its lower parts are. */
  lowM: number;
  areaM2: number;
  /** Whether it is plain enough to begin a contact, and not only to continue one. */
  isFirm: boolean;
  /** Whether one frame is proof enough: it ends a limb, or stands far above the noise. */
  isCertain: boolean;
}

const SEARCH_RADIUS_M = 0.2;
/** The back of a pressed hand is about 3 cm high, and a fist or a shoe about 9 cm. */
const SHAPES = {
  palm: { by: 'touch', topMm: 52, lowMm: 40, areaM2: 0.0022 },
  fist: { by: 'touch', topMm: 100, lowMm: 66, areaM2: 0.0022 },
  shoe: { by: 'stomp', topMm: 100, lowMm: 62, areaM2: 0.004 },
} as const;
type Shape = (typeof SHAPES)[keyof typeof SHAPES];
/** A fist is domed and compact, which tells it from a palm that hovers. */
const FIST = { leastDomeMm: 9, mostAreaM2: 0.016, fromPalmM: 0.14 };
const MIN_HEIGHT_MM = 9;
const MIN_SIGMAS = { onLimb: 1.8, apart: 2.5, certain: 4.5 };
const MIN_PIXELS = 8;
const MAX_AREA_M2 = 0.07;
const LOW_QUANTILE = 0.15;
const FLOOR_LEVEL_M = 0.06;
const LEVEL_COSINE = 0.7;
const RING_SAMPLES = 32;
const MAX_SURFACE_SHIFT_MM = 45;

/**
 * Finds presses by their height over the modelled surface (Wilson 2010). A palm is barely above the noise, so it is
 * looked for only within a body's reach, which keeps noise and interference from ever becoming a touch (Xiao et al. 2016).
 */
export class PressFinder {
  private readonly heightsMm: Float32Array;
  private readonly gapsMm: Float32Array;
  private readonly visits: Uint32Array;
  private readonly marks: Uint8Array;
  private visit = 0;

  constructor(
    private readonly view: SensorView,
    private readonly background: Background,
  ) {
    const pixels = background.depthMm.length;
    this.heightsMm = new Float32Array(pixels);
    this.gapsMm = new Float32Array(pixels);
    this.visits = new Uint32Array(pixels);
    this.marks = new Uint8Array(pixels);
  }

  find(image: Uint16Array, foreground: Foreground, blobs: Blob[]): Press[] {
    this.visit++;
    const { view, background, marks } = this;
    const { limbs, plateaus } = limbEnds(view, background, image, foreground, blobs, marks);
    const pixelsOf = (cells: number[]): number[] => cells.map((cell) => view.pixelOf(cell));
    const onLimbs = limbs.flatMap((cells) => this.grow(image, pixelsOf(cells)));
    const apart = pixelsOf(plateaus).flatMap((pixel) => this.grow(image, [pixel]));
    return [...this.pressesIn(onLimbs, true), ...this.pressesIn(apart, false)];
  }

  private pressesIn(grown: number[], hasLimb: boolean): Press[] {
    const { view, background, marks } = this;
    const isFloor = (pixel: number): boolean => view.pointAt(pixel, background.depthMm[pixel])[1] < FLOOR_LEVEL_M;
    const onFloor = grown.map(isFloor);
    const [palms, fists, shoes] = [SHAPES.palm, SHAPES.fist, SHAPES.shoe].map((shape) => {
      const low = grown.filter(
        (pixel, k) => onFloor[k] === (shape.by === 'stomp') && this.heightsMm[pixel] < shape.topMm,
      );
      for (const pixel of low) marks[pixel] = 1;
      return takeBlobs(marks, low, view.lens.width).flatMap((patch) => this.judge(patch, shape, hasLimb) ?? []);
    });
    const isApart = (press: Press, others: Press[]): boolean =>
      others.every(({ position, isFirm }) => !isFirm || distance(position, press.position) > FIST.fromPalmM);
    const ownFists = fists.filter((fist) => isApart(fist, palms));
    return [...palms.filter((palm) => isApart(palm, ownFists) || palm.isFirm), ...ownFists, ...shoes];
  }

  /** The pixels joined to the seeds that lie measurably above the surface, and not far above it. */
  private grow(image: Uint16Array, seeds: number[]): number[] {
    if (seeds.every((pixel) => this.visits[pixel] === this.visit)) return [];
    const { width, height, fx } = this.view.lens;
    const reach = (1000 * SEARCH_RADIUS_M * fx) / image[seeds[0]];
    const box = { left: width, right: 0, top: height, bottom: 0 };
    for (const pixel of seeds) {
      box.left = Math.max(1, Math.min(box.left, (pixel % width) - reach));
      box.right = Math.min(width - 2, Math.max(box.right, (pixel % width) + reach));
      box.top = Math.max(1, Math.min(box.top, pixel / width - reach));
      box.bottom = Math.min(height - 2, Math.max(box.bottom, pixel / width + reach));
    }
    const shiftMm = this.surfaceShift(image, box);
    const grown: number[] = [];
    const consider = (pixel: number): void => {
      if (this.visits[pixel] === this.visit) return;
      const column = pixel % width;
      const row = (pixel - column) / width;
      if (column < box.left || column > box.right || row < box.top || row > box.bottom) return;
      this.visits[pixel] = this.visit;
      if (this.measure(image, pixel, shiftMm)) grown.push(pixel);
    };
    seeds.forEach(consider);
    for (const pixel of grown) {
      consider(pixel - 1);
      consider(pixel + 1);
      consider(pixel - width);
      consider(pixel + width);
    }
    return grown;
  }

  /** How much nearer the bare surface around a limb reads than the model says, as it does under drift and interference. */
  private surfaceShift(image: Uint16Array, box: Record<'left' | 'right' | 'top' | 'bottom', number>): number {
    const shifts: number[] = [];
    for (let k = 0; k < RING_SAMPLES; k++) {
      const angle = (2 * Math.PI * k) / RING_SAMPLES;
      const column = Math.round((box.left + box.right + (box.right - box.left) * Math.cos(angle)) / 2);
      const row = Math.round((box.top + box.bottom + (box.bottom - box.top) * Math.sin(angle)) / 2);
      const pixel = row * this.view.lens.width + column;
      const shift = this.background.depthMm[pixel] - image[pixel];
      if (image[pixel] > 0 && Math.abs(shift) < MAX_SURFACE_SHIFT_MM) shifts.push(shift);
    }
    return shifts.length >= RING_SAMPLES / 4 ? median(shifts) : 0;
  }

  /** Averages a pixel's gap with those neighbours that agree with it. A flying pixel finds too few. */
  private measure(image: Uint16Array, pixel: number, shiftMm: number): boolean {
    const { depthMm: roomMm, sigmaMm } = this.background;
    const { width } = this.view.lens;
    if (image[pixel] === 0 || roomMm[pixel] === 0) return false;
    const own = roomMm[pixel] - image[pixel];
    const tolerance = 18 + 2.5 * sigmaMm[pixel];
    let total = 0;
    let count = 0;
    for (let middle = pixel - width; middle <= pixel + width; middle += width) {
      for (let other = middle - 1; other <= middle + 1; other++) {
        const gap = roomMm[other] - image[other];
        if (Math.abs(gap - own) > tolerance) continue;
        total += gap;
        count++;
      }
    }
    const gap = total / count - shiftMm;
    const height = gap * this.background.heightPerDepth(pixel);
    this.gapsMm[pixel] = gap;
    this.heightsMm[pixel] = height;
    const isAboveNoise = height > MIN_HEIGHT_MM && gap > 1.3 * sigmaMm[pixel];
    return count >= 4 && isAboveNoise && height < LIMB_HEIGHT_MM && gap < MAX_GAP_ALONG_RAY_MM;
  }

  private judge(patch: number[], shape: Shape, hasLimb: boolean): Press | null {
    if (patch.length < MIN_PIXELS) return null;
    const { view, background, heightsMm, gapsMm } = this;
    const { by } = shape;
    const heights = patch.map((pixel) => heightsMm[pixel]);
    const lowMm = quantile(heights, LOW_QUANTILE);
    const slant = median(patch.map((pixel) => background.heightPerDepth(pixel)));
    const areaM2 = (patch.length * (background.depthMm[patch[0]] / 1000 / view.lens.fx) ** 2) / Math.max(0.4, slant);
    const significance = median(patch.map((pixel) => gapsMm[pixel] / background.sigmaMm[pixel]));
    if (
      areaM2 < shape.areaM2 / 2 ||
      areaM2 > MAX_AREA_M2 ||
      lowMm > 1.2 * shape.lowMm ||
      significance < MIN_SIGMAS[hasLimb ? 'onLimb' : 'apart']
    )
      return null;

    const noiseMm = median(patch.map((pixel) => background.sigmaMm[pixel]));
    const metres = background.depthMm[patch[0]] / 1000;
    if (!isPreciseEnough(by === 'touch' ? 'touch' : 'foot', metres, noiseMm, view.lens.fx)) return null;
    if (shape === SHAPES.fist && (median(heights) - lowMm < FIST.leastDomeMm || areaM2 > FIST.mostAreaM2)) return null;

    const normals = patch.filter((_, k) => k % 4 === 0).map((pixel) => background.normalAt(pixel));
    const summed = normals.reduce(add);
    if (length(summed) < normals.length / 2) return null;
    const normal = normalize(summed);
    if (by === 'stomp' && normal[1] < LEVEL_COSINE) return null;
    const seen = centroid(patch.map((pixel) => view.pointAt(pixel, background.depthMm[pixel] - gapsMm[pixel])));
    const behind = centroid(patch.map((pixel) => view.pointAt(pixel, background.depthMm[pixel])));
    // A shoe or a fist is round, so its middle lies behind the side that is seen.
    const middle =
      shape !== SHAPES.palm ? addScaled(seen, normalize(subtract(seen, view.origin)), median(heights) / 2000) : seen;
    const position = addScaled(middle, normal, -dot(subtract(middle, behind), normal));
    return {
      by,
      isCertain: hasLimb || significance > MIN_SIGMAS.certain,
      position,
      normal,
      lowM: lowMm / 1000,
      areaM2,
      isFirm: areaM2 >= shape.areaM2 && lowMm <= shape.lowMm,
    };
  }
}
