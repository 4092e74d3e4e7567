import { sum } from '../../../shared/math/statistics.js';
import { addScaled, apartOnFloor, normalize, subtract, UP, type Vec3 } from '../../../shared/math/vec3.js';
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
const SHOULDERS = { leastHeightM: 0.8, reachM: 0.3, thicknessM: 0.12, leastAreaM2: 0.15 };
const NECK = { overShouldersM: 0.05, radiusM: 0.13, leastAreaM2: 0.004 };
/** A head's centre is this share of the shoulders' height above them, and this far behind what shows of its neck. */
const HEAD = { overShoulders: 0.14, behindM: 0.04, hairM: [0.04, 0.08] };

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

/** Where the room gives no reading either, as in a large hall, hair leaves no hole. Its head is over a neck with nothing on it. */
export function headOverNeck(
  view: SensorView,
  foreground: Foreground,
  { cells, areaM2 }: Blob,
  shoulder: Vec3,
  image: Uint16Array,
): Vec3 | null {
  if (shoulder[1] < SHOULDERS.leastHeightM || areaM2 < SHOULDERS.leastAreaM2) return null;
  const { points, depthMm } = foreground;
  const riseOf = (cell: number): number => points[3 * cell + 1] - shoulder[1];
  const near = cells.filter((cell) => foreground.isNear(cell, shoulder, SHOULDERS.reachM));
  const middle = foreground.centroidOf(near.filter((cell) => riseOf(cell) < 0 && riseOf(cell) > -SHOULDERS.thicknessM));
  const neck = near.filter(
    (cell) => riseOf(cell) > NECK.overShouldersM && apartOnFloor(foreground.pointOf(cell), middle) < NECK.radiusM,
  );
  if (sum(neck.map((cell) => view.cellSize(depthMm[cell]) ** 2)) < NECK.leastAreaM2) return null;
  const seen = foreground.centroidOf(neck);
  const [x, , z] = addScaled(seen, normalize(subtract(seen, view.origin)), HEAD.behindM);
  const head: Vec3 = [x, shoulder[1] * (1 + HEAD.overShoulders), z];
  const isDark = (higherM: number): boolean => image[view.imageOf(addScaled(head, UP, higherM))?.pixel ?? -1] === 0;
  return HEAD.hairM.every(isDark) ? head : null;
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
