// The Gray-code kernel's method, one pixel at a time.
import { CLIPPED_LEVEL, exposureRatios, FIRST_BALANCED_PAIR } from '../../calibration/graycode/exposure.js';
import { bitsFor } from '../../calibration/graycode/patterns.js';

const NOISE_FLOOR = 3;
const MIN_RESOLVED_BITS = 6;
const MIN_EDGE_WIDTH = 4;

/** Each pixel's column, row and contrast, or null where it has no code. */
export function decodePlainly(frames: Uint8Array[], { width, height }) {
  const columnBits = bitsFor(width);
  const gains = exposureRatios(frames).map((ratio) => Math.round(256 * ratio));
  return Array.from(frames[0], (_, i) => {
    const contrasts = gains.map((gain, pair) => {
      const [a, b] = [frames[2 * pair][i], frames[2 * pair + 1][i]];
      return Math.max(a, b) >= CLIPPED_LEVEL ? a - b : a - Math.min(255, Math.round((gain * b) / 256));
    });
    const axes = [contrasts.slice(0, columnBits), contrasts.slice(columnBits)];
    const strongest = Math.max(...axes.flatMap((axis) => axis.slice(FIRST_BALANCED_PAIR).map(Math.abs)));
    const [column, row] = axes.map((axis) => decodeAxis(axis, strongest));
    const hasCode = strongest >= 2 * NOISE_FLOOR && column < width - 0.5 && row < height - 0.5;
    return hasCode ? { column, row, contrast: strongest } : null;
  });
}

/** One coordinate from its contrasts, widest stripes first; NaN when the bits do not make sense together. */
function decodeAxis(contrasts: number[], strongest: number): number {
  const bits = contrasts.length;
  const trusted = Math.max(NOISE_FLOOR, Math.ceil(strongest / 5));
  let position = 0;
  let strongBits = 0;
  for (let k = 0; k < bits; k++) {
    const contrast = contrasts[k];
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
    side *= Math.max(-1, Math.min(1, -contrasts[bits - 1 - bit] / trusted));
    expected += (side * (1 << bit)) / 2;
  }
  return expected;
}
