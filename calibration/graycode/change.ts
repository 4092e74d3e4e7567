import type { Image, Region } from '../../shared/devices/image.js';
import { sum } from '../../shared/math/statistics.js';
import { CLIPPED_LEVEL, samplePixels } from './exposure.js';
import { BLOCK, type Footprint, regionAround } from './footprint.js';

const SAMPLE_STEP = 4;
/** Three times the noise between two recorded Kinect v2 frames. */
export const CHANGED_LEVELS = 13;
const CHANGED_SAMPLES_IN_BLOCK = 7;
const MIN_BLOCKS = 4;

export interface Change {
  /** The share of the image that changed. */
  share: number;
  /** Encloses the change, with a margin. */
  region: Region;
  footprint: Footprint;
}

/** How much brighter the second image is as a whole, over the pixels that neither clips. */
export function overallGain(before: Image, after: Image): number {
  const usable = samplePixels(before.data.length).filter(
    (i) => before.data[i] < CLIPPED_LEVEL && after.data[i] < CLIPPED_LEVEL,
  );
  return sum(usable.map((i) => after.data[i])) / sum(usable.map((i) => before.data[i])) || 1;
}

/** Where two grey images differ by more than noise and auto-exposure explain; null if they do not. */
export function findChange(before: Image, after: Image): Change | null {
  const { width, height } = before;
  const gain = overallGain(before, after);
  const [leastGain, mostGain] = [Math.min(1, gain), Math.max(1, gain)];
  const columns = Math.ceil(width / BLOCK);
  const blocks = new Uint8Array(columns * Math.ceil(height / BLOCK));
  for (let top = 0; top + BLOCK <= height; top += BLOCK) {
    for (let left = 0; left + BLOCK <= width; left += BLOCK) {
      let changed = 0;
      for (let y = top; y < top + BLOCK; y += SAMPLE_STEP) {
        for (let i = y * width + left; i < y * width + left + BLOCK; i += SAMPLE_STEP) {
          const level = after.data[i];
          if (
            level >= mostGain * before.data[i] + CHANGED_LEVELS ||
            level <= leastGain * before.data[i] - CHANGED_LEVELS
          )
            changed++;
        }
      }
      if (changed >= CHANGED_SAMPLES_IN_BLOCK) blocks[(top * columns + left) / BLOCK] = 1;
    }
  }
  const count = sum(blocks);
  if (count < MIN_BLOCKS) return null;
  const footprint = { columns, blocks };
  const { x, y, ...size } = regionAround(footprint);
  return {
    share: (count * BLOCK * BLOCK) / (width * height),
    region: { x, y, width: Math.min(size.width, width - x), height: Math.min(size.height, height - y) },
    footprint,
  };
}

/**
 * The part of a sensor's frames to keep of its own unit's projector. A small picture holds too few edges to check the
 * colour model by, so the room around it is kept too.
 */
export function withSurroundings(picture: Region, { width, height }: Pick<Image, 'width' | 'height'>): Region {
  return 2 * picture.width * picture.height < width * height ? { x: 0, y: 0, width, height } : picture;
}
