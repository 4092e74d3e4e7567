import { colorPixelsOf } from '../../shared/devices/color-mapping.js';
import type { Image } from '../../shared/devices/image.js';
import { depthToCloud } from '../../shared/geometry/depth-image.js';
import { quantile } from '../../shared/math/statistics.js';
import type { Correspondences } from '../../shared/rig/observations.js';
import type { CapturedSensor } from '../capture.js';
import { CHANGED_LEVELS, overallGain } from '../graycode/change.js';

/** Aiming looks at every so many depth pixels, in both directions. */
export const AIM_STRIDE = 2;
/** Bounced stripes are far fainter than the stripes themselves. */
const SHARE_OF_BRIGHT = 0.3;
const BRIGHT_QUANTILE = 0.9;

/** A sensor's scan, thinned, with the place of each point in its colour image from 0 to 1. */
export interface AimCloud extends Correspondences {
  /** The size of the thinned image. */
  columns: number;
  rows: number;
  /** For each point, its pixel in that image. */
  cells: Uint32Array;
}

/** The part of a cloud that one projector lights. */
export interface LitArea {
  /** Indices into the cloud. */
  lit: number[];
  /** In grey levels, between the two sides of a stripe where they stand out best. */
  contrast: number;
}

export function aimCloud({ model, scan }: CapturedSensor): AimCloud {
  const { width, height } = model.depthLens;
  const { points, normals, pixels: sources } = depthToCloud(model.depthLens, scan.depth, AIM_STRIDE);
  const colorPixels = colorPixelsOf(model, scan.depth);
  const size = [model.color?.lens.width ?? 1, model.color?.lens.height ?? 1];
  const [columns, rows] = [Math.ceil(width / AIM_STRIDE), Math.ceil(height / AIM_STRIDE)];
  const pixels = new Float32Array(2 * sources.length);
  for (let i = 0; i < pixels.length; i++) pixels[i] = (colorPixels[2 * sources[i >> 1] + (i & 1)] + 0.5) / size[i & 1];
  const cells = sources.map((i) => (Math.floor(i / width) / AIM_STRIDE) * columns + (i % width) / AIM_STRIDE);
  return { points, normals, pixels, sources, confidences: new Float32Array(sources.length), columns, rows, cells };
}

/** `frames` are whole grey images of any size: stripes and their inverse, then crossing stripes and theirs. */
export function contrastsIn({ pixels, sources }: AimCloud, frames: Image[]): Uint8Array {
  const [{ width, height }] = frames;
  const contrasts = new Uint8Array(sources.length);
  for (let k = 0; k + 1 < frames.length; k += 2) {
    // Auto-exposure may still be settling, and changes the whole image.
    const gain = overallGain(frames[k], frames[k + 1]);
    const [least, most] = [Math.min(1, gain), Math.max(1, gain)];
    for (let i = 0; i < contrasts.length; i++) {
      if (Number.isNaN(pixels[2 * i])) continue;
      const at = Math.floor(pixels[2 * i + 1] * height) * width + Math.floor(pixels[2 * i] * width);
      const [before, after] = [frames[k].data[at], frames[k + 1].data[at]];
      contrasts[i] = Math.max(contrasts[i], after - most * before, least * before - after);
    }
  }
  return contrasts;
}

/** The contrast where the stripes stand out best. */
export function peakOf(contrasts: Uint8Array): number {
  const changed = [...contrasts].filter((contrast) => contrast >= CHANGED_LEVELS);
  return changed.length > 0 ? quantile(changed, BRIGHT_QUANTILE) : 0;
}

/** `peak` is the projector's in any sensor, because one that sees only its bounced light would take that for the picture. */
export function litAreaOf(contrasts: Uint8Array, peak: number): LitArea {
  const threshold = Math.max(CHANGED_LEVELS, SHARE_OF_BRIGHT * peak);
  return { lit: [...contrasts.keys()].filter((i) => contrasts[i] >= threshold), contrast: peakOf(contrasts) };
}
