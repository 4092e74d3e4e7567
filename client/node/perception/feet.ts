import { maxBy, quantile } from '../../../shared/math/statistics.js';
import { addScaled, apartOnFloor, normalize, subtract, UP, type Vec3 } from '../../../shared/math/vec3.js';
import type { SeenFoot } from '../../../shared/protocol/observation.js';
import { takeBlobs } from './blobs.js';
import type { Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

/** Below this, two legs are apart. A running foot is lifted by less. */
const SHIN_TOP_M = 0.36;
const SHOE = { heightM: 0.085, leastAreaM2: 0.0015, wholeAreaM2: 0.014, longestM: 0.34, behindM: 0.03 };
/** The lowest that is seen of a shoe on the floor is where it rises out of the floor's noise. */
const SEEN_SOLE_M = { usual: 0.035, highestDown: 0.06 };
const LOW_QUANTILE = 0.05;
/** A shin with something nearer under it ends there only in the image. */
const HIDDEN = { underM: 0.07, nearerMm: 60 };
const SAME_FOOT_M = 0.1;

/** The lower ends of a body's legs, the plainest first. `marks` is scratch space, all zero. */
export function findFeet(
  view: SensorView,
  foreground: Foreground,
  cells: number[],
  image: Uint16Array,
  marks: Uint8Array,
): SeenFoot[] {
  const { points, depthMm } = foreground;
  const heightOf = (cell: number): number => points[3 * cell + 1];
  const shins = cells.filter((cell) => heightOf(cell) < SHIN_TOP_M);
  for (const cell of shins) marks[cell] = 1;
  const feet = takeBlobs(marks, shins, view.columns, foreground.isJoined).flatMap((shin) => {
    const low = quantile(shin.map(heightOf), LOW_QUANTILE);
    const shoe = shin.filter((cell) => heightOf(cell) < low + SHOE.heightM);
    return shoesIn(foreground, shoe).flatMap((part): SeenFoot[] => {
      const areaM2 = part.length * view.cellSize(depthMm[part[0]]) ** 2;
      const seen = foreground.centroidOf(part);
      const [x, , z] = addScaled(seen, normalize(subtract(seen, view.origin)), SHOE.behindM);
      const isDown = low < SEEN_SOLE_M.highestDown;
      const under = view.imageOf(addScaled([seen[0], low, seen[2]], UP, -HIDDEN.underM));
      const isHidden =
        !under || under.pixel < 0 || (image[under.pixel] > 0 && image[under.pixel] < under.mm - 2 * HIDDEN.nearerMm);
      if (areaM2 < SHOE.leastAreaM2 || (isHidden && !isDown)) return [];
      const position: Vec3 = [x, isDown ? 0 : low - SEEN_SOLE_M.usual / 2, z];
      return [{ position, isDown, weight: Math.min(1, areaM2 / SHOE.wholeAreaM2) }];
    });
  });
  feet.sort((a, b) => b.weight - a.weight);
  const apart = feet.filter((foot, i) =>
    feet.slice(0, i).every((other) => apartOnFloor(other.position, foot.position) > SAME_FOOT_M),
  );
  return apart.slice(0, 2);
}

/** Two shoes that overlap in the image are too long for one. */
function shoesIn(foreground: Foreground, cells: number[]): number[][] {
  const gap = (a: number, b: number): number => apartOnFloor(foreground.pointOf(a), foreground.pointOf(b));
  const furthestFrom = (from: number): number => maxBy(cells, (cell) => gap(cell, from)) as number;
  const first = furthestFrom(cells[0]);
  const second = furthestFrom(first);
  if (gap(first, second) < SHOE.longestM) return [cells];
  const isFirst = (cell: number): boolean => gap(cell, first) < gap(cell, second);
  return [cells.filter(isFirst), cells.filter((cell) => !isFirst(cell))];
}
