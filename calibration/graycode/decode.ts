import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { workspace } from '../../shared/kernels/workspace.js';
import { CLIPPED_LEVEL, exposureRatios, FIRST_BALANCED_PAIR } from './exposure.js';
import { bitsFor, patternCount } from './patterns.js';

export interface CodeAxis {
  positions: Uint16Array;
  /** In projector pixels: what one step of `positions` is worth. */
  step: number;
}

/** The projector position that lit each camera pixel, to a fraction of a pixel. */
export interface CodeMap {
  columns: CodeAxis;
  rows: CodeAxis;
  /** In grey levels, between the lit and the dark side of narrow stripes. 0 where there is no code. */
  contrast: Uint8Array;
}

/** In pixels. This much of every frame stays in the cache together, and the odd line keeps frames out of each other's sets. */
const BLOCK = 16_384 + 64;
const UNIT_GAIN = 256;

/** Decodes grey frames of equal size, given in the order of `grayCodePattern`. */
export function decodeGrayCodes(frames: Uint8Array[], projector: ProjectorInfo): CodeMap {
  const { width, height } = projector;
  if (frames.length !== patternCount(projector))
    throw new Error(`A ${width}x${height} projector needs ${patternCount(projector)} frames, not ${frames.length}.`);
  const pixelCount = frames[0].length;
  const gains = exposureRatios(frames).map((ratio) => Math.round(UNIT_GAIN * ratio));
  const axisOf = (size: number): CodeAxis => ({
    positions: new Uint16Array(pixelCount),
    step: 2 ** (bitsFor(size) - 16),
  });
  const codes: CodeMap = { columns: axisOf(width), rows: axisOf(height), contrast: new Uint8Array(pixelCount) };
  const { kernels, block, columns, rows, contrast } = workspace({
    block: [Uint8Array, BLOCK * frames.length],
    columns: [Uint16Array, BLOCK],
    rows: [Uint16Array, BLOCK],
    contrast: [Uint8Array, BLOCK],
  });
  for (let start = 0; start < pixelCount; start += BLOCK) {
    const count = Math.min(BLOCK, pixelCount - start);
    for (let i = 0; i < frames.length; i++) block.set(frames[i].subarray(start, start + count), BLOCK * i);
    gains.forEach((gain, pair) => {
      const pattern = block.byteOffset + 2 * pair * BLOCK;
      if (gain !== UNIT_GAIN) kernels.matchExposure(pattern, pattern + BLOCK, count, gain, CLIPPED_LEVEL);
    });
    const outputs = [columns.byteOffset, rows.byteOffset, contrast.byteOffset] as const;
    kernels.decodeGrayCodes(block.byteOffset, BLOCK, count, width, height, FIRST_BALANCED_PAIR, ...outputs);
    codes.columns.positions.set(columns.subarray(0, count), start);
    codes.rows.positions.set(rows.subarray(0, count), start);
    codes.contrast.set(contrast.subarray(0, count), start);
  }
  return codes;
}
