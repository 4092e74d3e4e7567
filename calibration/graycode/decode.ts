import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { CLIPPED_LEVEL, exposureRatios, FIRST_BALANCED_PAIR } from './exposure.js';
import { bitsFor, patternCount } from './patterns.js';

/** The projector position that lit each camera pixel, to a fraction of a pixel. NaN where none did. */
export interface CodeMap {
  columns: Float32Array;
  rows: Float32Array;
  /** In grey levels, between the lit and the dark side of narrow stripes. */
  contrast: Uint8Array;
}

/** In grey levels. Low on purpose: noise that gets through does not agree with its neighbours later. */
const NOISE_FLOOR = 3;
/** A bit is trusted when its contrast is this share of the pixel's strongest under narrow stripes, which is direct light alone. */
const TRUSTED_SHARE = 0.2;
/** Direct light resolves at least this many bits of an axis. Light bounced off other walls resolves only the widest stripes. */
const MIN_RESOLVED_BITS = 6;
/** In projector pixels. Noise and glare weaken a bit this far from its edge, however sharp the stripes are. */
const MIN_EDGE_WIDTH = 4;

/** Decodes grey frames of equal size, given in the order of `grayCodePattern`. */
export function decodeGrayCodes(frames: Uint8Array[], projector: ProjectorInfo): CodeMap {
  if (frames.length !== patternCount(projector)) {
    throw new Error(
      `A ${projector.width}x${projector.height} projector needs ${patternCount(projector)} frames, not ${frames.length}.`,
    );
  }
  const pixelCount = frames[0].length;
  const pairs = frames.length / 2;
  const columnBits = bitsFor(projector.width);
  const ratios = exposureRatios(frames);
  const columns = new Float32Array(pixelCount).fill(Number.NaN);
  const rows = new Float32Array(pixelCount).fill(Number.NaN);
  const contrast = new Uint8Array(pixelCount);

  // A block at a time, so that each frame is read in order and the contrasts stay in cache.
  const BLOCK = 512;
  const clipped = CLIPPED_LEVEL;
  const contrasts = new Int16Array(BLOCK * pairs);
  for (let start = 0; start < pixelCount; start += BLOCK) {
    const count = Math.min(BLOCK, pixelCount - start);
    for (let pair = 0; pair < pairs; pair++) {
      const pattern = frames[2 * pair];
      const inverse = frames[2 * pair + 1];
      const ratio = Math.round(256 * ratios[pair]) | 0;
      for (let i = 0; i < count; i++) {
        const a = pattern[start + i];
        const b = inverse[start + i];
        // A clipped level says nothing about exposure.
        contrasts[i * pairs + pair] = a >= clipped || b >= clipped ? a - b : a - ((ratio * b + 128) >> 8);
      }
    }
    for (let i = 0; i < count; i++) {
      const at = i * pairs;
      let strongest = 0;
      for (let pair = FIRST_BALANCED_PAIR; pair < pairs; pair++) {
        if (pair === columnBits) pair += FIRST_BALANCED_PAIR;
        const strength = Math.abs(contrasts[at + pair]);
        if (strength > strongest) strongest = strength;
      }
      if (strongest < 2 * NOISE_FLOOR) continue;
      const column = decodeAxis(contrasts, at, columnBits, strongest);
      if (!(column < projector.width - 0.5)) continue;
      const row = decodeAxis(contrasts, at + columnBits, pairs - columnBits, strongest);
      if (!(row < projector.height - 0.5)) continue;
      columns[start + i] = column;
      rows[start + i] = row;
      contrast[start + i] = Math.min(255, strongest);
    }
  }
  return { columns, rows, contrast };
}

/** One coordinate from its contrasts, widest stripes first; NaN when the bits do not make sense together. */
function decodeAxis(contrasts: Int16Array, at: number, bits: number, strongest: number): number {
  const trusted = Math.max(NOISE_FLOOR, Math.ceil(TRUSTED_SHARE * strongest)) | 0;
  let position = 0;
  let strongBits = 0;
  for (let k = 0; k < bits; k++) {
    const contrast = contrasts[at + k];
    position = (position << 1) | ((position & 1) ^ +(contrast > 0));
    strongBits = (strongBits << 1) | +(Math.abs(contrast) >= trusted);
  }
  if (strongBits === 0) return Number.NaN;
  const finest = 31 - Math.clz32(strongBits & -strongBits);
  if (bits - finest < Math.min(bits - 1, MIN_RESOLVED_BITS)) return Number.NaN;

  // A wide stripe may be weak only at its own edge, where either reading gives nearly the same position.
  const edgeWidth = Math.max(MIN_EDGE_WIDTH, 2 << finest);
  for (let weak = ((~strongBits & ((1 << bits) - 1)) >> finest) << finest; weak !== 0; weak &= weak - 1) {
    const halfPeriod = weak & -weak;
    if (Math.abs((position & (2 * halfPeriod - 1)) + 0.5 - halfPeriod) > edgeWidth) return Number.NaN;
  }

  // The finest bits count in proportion to their trust, which gives the expected position within the cell that the others pick.
  const softBits = Math.min(bits, finest + 2);
  const cell = position >> softBits;
  let side = cell & 1 ? 1 : -1;
  let expected = (cell << softBits) + ((1 << softBits) - 1) / 2;
  for (let bit = softBits - 1; bit >= 0; bit--) {
    side *= Math.max(-1, Math.min(1, -contrasts[at + bits - 1 - bit] / trusted));
    expected += (side * (1 << bit)) / 2;
  }
  return expected;
}
