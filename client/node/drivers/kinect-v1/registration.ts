import { OCCLUSION_MARGIN } from '../../../../shared/devices/color-mapping.js';
import type { Image } from '../../../../shared/devices/image.js';
import type { Lens } from '../../../../shared/geometry/lens.js';

export const WIDTH = 640;
export const HEIGHT = 480;
export const PIXELS = WIDTH * HEIGHT;
export const MAX_DEPTH_MM = 10_000;

/** How one sensor was set up in the factory, against a wall at the reference distance. Lengths are in centimetres. */
export interface ZeroPlane {
  /** From the infrared camera to the emitter. */
  baseline: number;
  distance: number;
  /** Of one of the sensor's 1280 columns, on that wall. */
  pixelSize: number;
  /** The disparity of that wall, in pixels. */
  shift: number;
}

export const TYPICAL_ZERO_PLANE: ZeroPlane = { baseline: 7.5, distance: 120, pixelSize: 0.1042, shift: 200 };

/** Where each depth pixel falls in the colour image. */
export interface ColorTables {
  /** Two for each depth pixel: the column in 256ths, and the row. */
  places: Int32Array;
  /** For each depth in millimetres, what parallax adds to the column. */
  parallax: Int32Array;
  /** Taken off each index into the colour image. */
  padding: number;
}

const DISPARITY = { levels: 2048, perPixel: 4, offset: 0.375 };
const COLUMN_FRACTIONS = 256;
/** A depth pixel is matched by a window of the infrared image, whose centre lies this far on. */
const INFRARED_OFFSET = { x: 5, y: 4 };
const INFRARED_PER_LEVEL = 0xffff / 0x3ff;

export function depthLensOf({ distance, pixelSize }: ZeroPlane): Lens {
  const focal = distance / (2 * pixelSize);
  return { width: WIDTH, height: HEIGHT, fx: focal, fy: focal, cx: WIDTH / 2, cy: HEIGHT / 2, k1: 0, k2: 0 };
}

/** Millimetres for each 11-bit disparity, by similar triangles. The largest disparities give none, and so 0. */
export function millimetreTable({ baseline, distance, pixelSize, shift }: ZeroPlane): Uint16Array {
  return Uint16Array.from({ length: DISPARITY.levels }, (_, disparity) => {
    const onWall = (disparity / DISPARITY.perPixel - shift - DISPARITY.offset) * pixelSize;
    const mm = Math.round((10 * distance * baseline) / (baseline - onWall));
    return mm > 0 && mm < MAX_DEPTH_MM ? mm : 0;
  });
}

export function toMillimetres(disparities: Uint16Array, table: Uint16Array): Uint16Array {
  const depthMm = new Uint16Array(PIXELS);
  for (let i = 0; i < PIXELS; i++) depthMm[i] = table[disparities[i]] ?? 0;
  return depthMm;
}

/** Cuts the 640x488 image of 10 bits to the depth image's grid. */
export function infraredOnDepthGrid(levels: Uint16Array): Uint16Array {
  const infrared = new Uint16Array(PIXELS);
  for (let row = 0; row < HEIGHT; row++) {
    const from = (row + INFRARED_OFFSET.y) * WIDTH + INFRARED_OFFSET.x;
    for (let column = 0; column < WIDTH - INFRARED_OFFSET.x; column++)
      infrared[row * WIDTH + column] = Math.round(levels[from + column] * INFRARED_PER_LEVEL);
  }
  return infrared;
}

/** Resamples colour onto the depth image. What the colour camera cannot see is black. */
export class ColorRegistration {
  /** The last reading of each pixel, so that holes that come and go do not flicker in the picture. */
  private readonly depthMm = new Uint16Array(PIXELS);
  private readonly sources = new Float64Array(PIXELS);
  private readonly nearestMm = new Uint16Array(PIXELS);

  constructor(private readonly tables: ColorTables) {}

  apply(rgb: Uint8Array, newDepthMm: Uint16Array): Image {
    const { depthMm, sources, nearestMm } = this;
    const { places, parallax, padding } = this.tables;
    nearestMm.fill(0xffff);
    for (let i = 0; i < PIXELS; i++) {
      depthMm[i] = newDepthMm[i] || depthMm[i];
      // The library truncates columns, so a pixel's centre is at a half.
      const column = (places[2 * i] + parallax[depthMm[i]]) / COLUMN_FRACTIONS - 0.5;
      const source = places[2 * i + 1] * WIDTH + column - padding;
      const isSeen = depthMm[i] > 0 && column >= 0 && column < WIDTH - 1 && source >= 0 && source < PIXELS - 1;
      sources[i] = isSeen ? source : -1;
      if (isSeen) nearestMm[Math.round(source)] = Math.min(nearestMm[Math.round(source)], depthMm[i]);
    }
    const data = new Uint8Array(3 * PIXELS);
    for (let i = 0; i < PIXELS; i++) {
      const source = sources[i];
      if (source < 0 || depthMm[i] > nearestMm[Math.round(source)] * (1 + OCCLUSION_MARGIN)) continue;
      const left = Math.floor(source);
      for (let channel = 0, at = 3 * left; channel < 3; channel++, at++)
        data[3 * i + channel] = rgb[at] + (source - left) * (rgb[at + 3] - rgb[at]) + 0.5;
    }
    return { width: WIDTH, height: HEIGHT, channels: 3, data };
  }
}
