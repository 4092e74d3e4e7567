import { maxBy, quantile } from '../../../shared/math/statistics.js';
import { apartOnFloor, type Vec3 } from '../../../shared/math/vec3.js';
import type { Foreground } from './foreground.js';

const BODY = { leastAreaM2: 0.13, lengthM: [0.9, 2.2], topM: [0.12, 0.6], leastSlenderness: 1.6 };
/** Benches, mats and boxes have level tops, and people do not. */
const LEVEL = { bandM: 0.02, mostShare: 0.42 };
const HEAD_END_M = 0.22;

/** The head of someone who lies on the floor, or null if these cells do not have that shape. */
export function lyingHead(foreground: Foreground, cells: number[], areaM2: number): Vec3 | null {
  if (areaM2 < BODY.leastAreaM2) return null;
  const points = cells.map((cell) => foreground.pointOf(cell));
  const heights = points.map(([, y]) => y);
  const top = quantile(heights, 0.98);
  if (top < BODY.topM[0] || top > BODY.topM[1]) return null;
  const middle = foreground.centroidOf(cells);
  // The trunk has more bulk than the legs, so the feet are the end that is further from the middle.
  const feet = maxBy(points, (point) => apartOnFloor(point, middle)) as Vec3;
  const crown = maxBy(points, (point) => apartOnFloor(point, feet)) as Vec3;
  const length = apartOnFloor(feet, crown);
  const aside = points.map(
    ([x, , z]) => ((x - feet[0]) * (crown[2] - feet[2]) - (z - feet[2]) * (crown[0] - feet[0])) / length,
  );
  const width = quantile(aside, 0.9) - quantile(aside, 0.1);
  const upper = quantile(heights, 0.75);
  const levelShare = heights.filter((y) => Math.abs(y - upper) < LEVEL.bandM / 2).length / heights.length;
  const isBody =
    length > BODY.lengthM[0] &&
    length < BODY.lengthM[1] &&
    length > BODY.leastSlenderness * width &&
    levelShare < LEVEL.mostShare;
  return isBody ? foreground.centroidOf(cells.filter((_, k) => apartOnFloor(points[k], crown) < HEAD_END_M)) : null;
}
