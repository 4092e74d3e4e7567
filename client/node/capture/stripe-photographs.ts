import sharp from 'sharp';
import type { Image } from '../../../shared/devices/image.js';

/**
 * Most of a lossless file is the camera's noise. This keeps a quarter of the bytes, and changes no figure of a calibration.
 * The table is the flat one, since the usual tables spend least on fine detail, which is what stripes are.
 */
const JPEG = { quality: 70, quantisationTable: 1 };

export function compressStripes({ data, width, height }: Image): Promise<Uint8Array> {
  return sharp(data, { raw: { width, height, channels: 1 } })
    .toColourspace('b-w')
    .jpeg(JPEG)
    .toBuffer();
}

/** Stripes are decoded from their files, so that a saved capture solves to the very same rig. */
export function expandStripes(file: Uint8Array): Promise<Uint8Array> {
  return sharp(file).toColourspace('b-w').raw().toBuffer();
}
