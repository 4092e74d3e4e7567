import { mask, WHITE } from '../../../calibration/graycode/patterns.js';
import type { Pattern, ProjectorInfo, Rgb } from '../../../shared/devices/projector.js';
import { hasDot, LETTER, plainLetters } from './lettering.js';

const AMBER: Rgb = [255, 200, 97];
const ONE_LINE = 12;
const TEXT_SHARE = { width: 0.8, height: 0.6 };
const LINE_PITCH = LETTER.height + 2;
const GRID_COLUMNS = 16;

/** A name in large letters, in a frame that shows the picture's edges. */
export function nameCard({ width, height }: ProjectorInfo, name: string): Pattern {
  const lines = linesOf(plainLetters(name));
  const dotsAcross = (line: string[]): number => line.length * (LETTER.width + 1) - 1;
  const dotsDown = lines.length * LINE_PITCH - 2;
  const widest = Math.max(...lines.map(dotsAcross));
  const dot = Math.max(
    1,
    Math.floor(Math.min((TEXT_SHARE.width * width) / widest, (TEXT_SHARE.height * height) / dotsDown)),
  );
  const top = (height - dot * dotsDown) >> 1;
  const text = lines.flatMap((line, i) => {
    const left = (width - dot * dotsAcross(line)) >> 1;
    return Array.from({ length: LETTER.height }, (_, row) => ({
      color: WHITE,
      columns: mask(width, (x) => x >= left && hasDot(line, Math.floor((x - left) / dot), row)),
      rows: mask(height, (y) => Math.floor((y - top) / dot) === i * LINE_PITCH + row),
    }));
  });
  const border = Math.ceil(Math.min(width, height) / 60);
  const isEdge = (size: number) => (at: number) => at < border || at >= size - border;
  return [
    ...text,
    { color: AMBER, columns: mask(width, () => true), rows: mask(height, isEdge(height)) },
    { color: AMBER, columns: mask(width, isEdge(width)), rows: mask(height, (y) => !isEdge(height)(y)) },
  ];
}

/** Two lines at most, broken at the space nearest the middle. */
function linesOf(letters: string[]): string[][] {
  if (letters.length <= ONE_LINE) return [letters];
  const middle = letters.length >> 1;
  const [space] = [...letters.keys()]
    .filter((i) => letters[i] === ' ')
    .sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  return [letters.slice(0, space ?? middle), letters.slice(space === undefined ? middle : space + 1)];
}

/** Lines one pixel wide, with patches of fine checks in the middle and near the corners, which blur to grey. */
export function focusCard({ width, height }: ProjectorInfo): Pattern {
  const cell = Math.max(4, Math.round(width / GRID_COLUMNS));
  const check = Math.max(2, Math.round(width / 400));
  const axis = (size: number): { isLine(at: number): boolean; isPatch(at: number, parity: number): boolean } => {
    const fromMiddle = (at: number): number => Math.abs(at - (size >> 1));
    const isLine = (at: number): boolean => at === 0 || at === size - 1 || fromMiddle(at) % cell === 0;
    const patchCells = [0, Math.floor(size / 2 / cell) - 2];
    return {
      isLine,
      isPatch: (at, parity) =>
        !isLine(at) && patchCells.includes(Math.floor(fromMiddle(at) / cell)) && Math.floor(at / check) % 2 === parity,
    };
  };
  const [across, down] = [axis(width), axis(height)];
  return [
    { color: WHITE, columns: mask(width, () => true), rows: mask(height, down.isLine) },
    { color: WHITE, columns: mask(width, across.isLine), rows: mask(height, (y) => !down.isLine(y)) },
    ...[0, 1].map((parity) => ({
      color: WHITE,
      columns: mask(width, (x) => across.isPatch(x, parity)),
      rows: mask(height, (y) => down.isPatch(y, parity)),
    })),
  ];
}
