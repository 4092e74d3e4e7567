import type { Pattern, ProjectorInfo, Rgb } from '../../shared/devices/projector.js';
import { BLACK_PATTERN, mask, solidPattern, WHITE } from '../graycode/patterns.js';

export const RAMP_LEVELS = [0, 64, 128, 192, 255];
export const RAMPS = { grey: [1, 1, 1], red: [1, 0, 0], green: [0, 1, 0], blue: [0, 0, 1] } satisfies Record<
  string,
  Rgb
>;
export const DIM_STEP = 1;
const REFERENCE: Rgb = [200, 200, 200];
const CELL_COLUMNS = 16;
const CELL_ROWS = 9;
/** Of a cell's side. Nearer its edge, blur mixes it with its neighbour. */
const CELL_MARGIN = 0.2;

const isTestRow = (cellRow: number): boolean => cellRow % 3 === 1;
/** Test cells are spread over the picture, so that no piece of furniture hides a whole ramp. */
const rampOfColumn = (cellColumn: number): number => (cellColumn % 2 === 0 ? (cellColumn / 2) % 4 : -1);

/**
 * A frame for each level of all four ramps, then black, then a dim grey. Most of a ramp frame is a fixed reference,
 * which steadies auto-exposure and shows what is left of it.
 */
export function photometricPatterns(projector: ProjectorInfo): Pattern[] {
  const { width, height } = projector;
  const rows = (isTest: boolean): Uint8Array =>
    mask(height, (y) => isTestRow(Math.floor((y * CELL_ROWS) / height)) === isTest);
  const ramps = RAMP_LEVELS.map(
    (level): Pattern => [
      { color: REFERENCE, columns: mask(width, () => true), rows: rows(false) },
      ...Object.values(RAMPS).map((channels, ramp) => ({
        color: channels.map((isOn) => isOn * level) as Rgb,
        columns: mask(width, (x) => rampOfColumn(Math.floor((x * CELL_COLUMNS) / width)) === ramp),
        rows: rows(true),
      })),
    ],
  );
  const dim = RAMP_LEVELS[DIM_STEP];
  return [...ramps, BLACK_PATTERN, solidPattern(projector, [dim, dim, dim])];
}

/** What a projector pixel shows in the ramp frames: the index of a ramp, the reference, or nothing of use. */
export function roleOf({ width, height }: ProjectorInfo, u: number, v: number): number | 'reference' | null {
  const [x, y] = [(u * CELL_COLUMNS) / width, (v * CELL_ROWS) / height];
  if ([x, y].some((position) => Math.abs((position % 1) - 0.5) > 0.5 - CELL_MARGIN)) return null;
  if (!isTestRow(Math.floor(y))) return 'reference';
  return rampOfColumn(Math.floor(x)) >= 0 ? rampOfColumn(Math.floor(x)) : null;
}

/** Narrow enough that swapping them changes neither exposure nor bounced light, and wide enough to outlast blur. */
const STRIPES = 64;
const STRIPE_MARGIN = 0.15;

/** White on every other stripe, or on the rest when swapped. */
export function stripePattern({ width, height }: ProjectorInfo, isSwapped: boolean): Pattern {
  const columns = mask(width, (x) => Math.floor(((x + 0.5) * STRIPES) / width) % 2 === Number(isSwapped));
  return [{ color: WHITE, columns, rows: mask(height, () => true) }];
}

/** 1 for a column that is white before the swap, -1 for one that is white after it, and 0 near a stripe's edge. */
export function stripeSignAt({ width }: ProjectorInfo, u: number): number {
  const stripe = ((u + 0.5) * STRIPES) / width;
  return Math.abs((stripe % 1) - 0.5) > 0.5 - STRIPE_MARGIN ? 0 : 1 - 2 * (Math.floor(stripe) % 2);
}
