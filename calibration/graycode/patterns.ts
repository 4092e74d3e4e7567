import type { Pattern, ProjectorInfo, Rgb } from '../../shared/devices/projector.js';

export const WHITE: Rgb = [255, 255, 255];
export const BLACK_PATTERN: Pattern = [];
/** Stripes narrow enough to leave exposure and bounced light alone when inverted, and wide enough to see from afar. */
export const PROBE_PAIR = 4;

export const bitsFor = (pixels: number): number => Math.ceil(Math.log2(pixels));
const grayCodeOf = (position: number): number => position ^ (position >> 1);
export const patternCount = ({ width, height }: ProjectorInfo): number => 2 * (bitsFor(width) + bitsFor(height));

/** The pairs whose stripes blur into grey, so that a late frame among them does not show. */
export function finestPairs({ width, height }: ProjectorInfo): number[] {
  const ends = [bitsFor(width), bitsFor(width) + bitsFor(height)];
  return ends.flatMap((end) => [end - 3, end - 2, end - 1]).filter((pair) => pair >= 0);
}

export function mask(length: number, isSet: (position: number) => boolean): Uint8Array {
  return Uint8Array.from({ length }, (_, position) => (isSet(position) ? 1 : 0));
}

export function solidPattern({ width, height }: ProjectorInfo, color: Rgb): Pattern {
  return [{ color, columns: mask(width, () => true), rows: mask(height, () => true) }];
}

/** Columns before rows, the widest stripes first, and each pattern followed by its inverse. */
export function grayCodePattern({ width, height }: ProjectorInfo, index: number): Pattern {
  const pair = index >> 1;
  const codesColumns = pair < bitsFor(width);
  const bit = codesColumns ? bitsFor(width) - 1 - pair : bitsFor(width) + bitsFor(height) - 1 - pair;
  const isLit = (position: number): boolean => ((grayCodeOf(position) >> bit) & 1) !== (index & 1);
  const always = (): boolean => true;
  return [
    {
      color: WHITE,
      columns: mask(width, codesColumns ? isLit : always),
      rows: mask(height, codesColumns ? always : isLit),
    },
  ];
}
