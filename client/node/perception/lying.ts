import { maxBy, quantile } from '../../../shared/math/statistics.js';
import { apartOnFloor, type Vec3 } from '../../../shared/math/vec3.js';
import type { Foreground } from './foreground.js';

const BODY = { leastAreaM2: 0.13, lengthM: [0.9, 2.2], topM: [0.12, 0.6], leastSlenderness: 1.6 };
/** Benches, mats and boxes have level tops, and people do not. */
const LEVEL = { bandM: 0.02, mostShare: 0.42 };
const HEAD_END_M = 0.22;
/** As shares of the body's length. */
const CHEST = { fromCrown: 0.27, halfLength: 0.09 };

/** The head of someone who lies on the floor, or null if these cells do not have that shape. */
export function lyingHead(foreground: Foreground, cells: number[], areaM2: number): Vec3 | null {
  if (areaM2 < BODY.leastAreaM2) return null;
  const points = cells.map((cell) => foreground.pointOf(cell));
  const heights = points.map(([, y]) => y);
  const top = quantile(heights, 0.98);
  if (top < BODY.topM[0] || top > BODY.topM[1]) return null;
  const middle = foreground.centroidOf(cells);
  const start = maxBy(points, (point) => apartOnFloor(point, middle)) as Vec3;
  const end = maxBy(points, (point) => apartOnFloor(point, start)) as Vec3;
  const length = apartOnFloor(start, end);
  const [dx, dz] = [(end[0] - start[0]) / length, (end[2] - start[2]) / length];
  const along = points.map(([x, , z]) => ((x - start[0]) * dx + (z - start[2]) * dz) / length);
  const aside = points.map(([x, , z]) => (x - start[0]) * dz - (z - start[2]) * dx);
  const width = quantile(aside, 0.9) - quantile(aside, 0.1);
  const upper = quantile(heights, 0.75);
  const levelShare = heights.filter((y) => Math.abs(y - upper) < LEVEL.bandM / 2).length / heights.length;
  const isBody =
    length > BODY.lengthM[0] &&
    length < BODY.lengthM[1] &&
    length > BODY.leastSlenderness * width &&
    levelShare < LEVEL.mostShare;
  if (!isBody) return null;
  // A chest is wider and higher than shins, from whichever end the sensor looks.
  const bulkAt = (share: number): number => {
    const isInSlice = (_: number, k: number): boolean => Math.abs(along[k] - share) < CHEST.halfLength;
    const [across, up] = [aside.filter(isInSlice), heights.filter(isInSlice)];
    return up.length > 0 ? (quantile(across, 0.95) - quantile(across, 0.05)) * quantile(up, 0.9) : 0;
  };
  const crown = bulkAt(CHEST.fromCrown) > bulkAt(1 - CHEST.fromCrown) ? start : end;
  return foreground.centroidOf(cells.filter((_, k) => apartOnFloor(points[k], crown) < HEAD_END_M));
}
