import { sum } from '../../../shared/math/statistics.js';
import { normalize, subtract } from '../../../shared/math/vec3.js';
import { takeBlobs } from './blobs.js';
import type { Blob, Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

/** An emitter's shadow is at most as wide as its baseline, and lies along the rows. Hair is wider. */
const HAIR = {
  leastWidthM: 0.095,
  mostExtentM: 0.36,
  radiusM: 0.14,
  leastAreaM2: 0.005,
  wholeAreaM2: 0.03,
  leastHeightM: 0.55,
};
/** From above, a head of hair is this much nearer than the shoulders around it. */
const CROWN_OVER_SHOULDERS_MM = 240;

/**
 * Black hair returns no light, so it shows as a hole where the room used to be, next to a body. Returns each such hole
 * with the depth that it must have. `marks` is scratch space, all zero.
 */
export function darkHair(
  view: SensorView,
  foreground: Foreground,
  holes: number[],
  marks: Uint8Array,
): { cells: number[]; mm: number; blob: Blob }[] {
  const { columns } = view;
  const { depthMm, points } = foreground;
  const sides = [-1, 1, -columns, columns, 2 * columns];
  for (const cell of holes) marks[cell] = 1;
  const beside = holes.filter((cell) => sides.some((side) => depthMm[cell + side] > 0));
  const found = takeBlobs(marks, beside, columns).flatMap((hole) => {
    if (hole.length < 6) return [];
    const highest = rimOf(hole).reduce((best, cell) => (points[3 * cell + 1] > points[3 * best + 1] ? cell : best));
    const size = view.cellSize(depthMm[highest]);
    const reach = HAIR.mostExtentM / size;
    const isNearTop = (cell: number): boolean => Math.abs(cell - highest) < reach * columns;
    const wide = wideRuns(hole.filter(isNearTop), HAIR.leastWidthM / size, reach);
    const areaM2 = wide.length * size ** 2;
    if (areaM2 < HAIR.leastAreaM2 || points[3 * highest + 1] < HAIR.leastHeightM) return [];
    if (wide[wide.length - 1] - wide[0] > reach * columns) return [];
    const column = sum(wide.map((cell) => cell % columns)) / wide.length;
    const row = sum(wide.map((cell) => Math.floor(cell / columns))) / wide.length;
    const cells = hole.filter(
      (cell) => Math.hypot((cell % columns) - column, Math.floor(cell / columns) - row) < HAIR.radiusM / size,
    );
    const rim = rimOf(cells);
    if (rim.length < 3) return [];
    const nearest = rim.reduce((best, cell) => (depthMm[cell] < depthMm[best] ? cell : best));
    const [, downwards] = normalize(subtract(view.origin, foreground.pointOf(nearest)));
    const lift = CROWN_OVER_SHOULDERS_MM * Math.max(0, downwards) * Math.min(1, areaM2 / HAIR.wholeAreaM2) ** 2;
    return [{ cells, mm: depthMm[nearest] - lift, blob: foreground.blobOf(nearest) }];
  });
  for (const cell of holes) marks[cell] = 0;
  return found;

  function rimOf(cells: number[]): number[] {
    return cells.flatMap((cell) => sides.map((side) => cell + side).filter((other) => depthMm[other] > 0));
  }
}

/** The cells that are part of a run along a row of about this length, in order. */
function wideRuns(cells: number[], least: number, most: number): number[] {
  const sorted = Int32Array.from(cells).sort();
  const kept: number[] = [];
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[end - 1] + 1) end++;
    if (end - start >= least && end - start <= most) kept.push(...sorted.subarray(start, end));
  }
  return kept;
}
