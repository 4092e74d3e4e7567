import { maxBy } from '../../../shared/math/statistics.js';
import {
  addScaled,
  apartOnFloor,
  cross,
  distance,
  normalize,
  pointAt,
  scale,
  subtract,
  UP,
  type Vec3,
} from '../../../shared/math/vec3.js';
import { headOverNeck } from './dark-hair.js';
import type { Blob, Foreground } from './foreground.js';
import type { SensorView } from './sensor-view.js';

export const MIN_BODY_AREA_M2 = 0.05;
/** A head is thicker than this radius and an arm is thinner, so a raised hand is never taken for the head. */
const CORE_RADIUS_M = 0.055;
const MIN_HEAD_HEIGHT_M = 0.6;
const PLAN_CELL_M = 0.08;
/** Within this distance along the floor, only the highest thing can be a head. */
const PERSONAL_SPACE_M = 0.32;
/** The centre lies two thirds of a radius behind the mean of the half that is seen. */
const HEAD = { reach: 0.135, behindFace: 0.06, maxWidth: 0.33, minAreaM2: 0.012 };
const TRUNK = { radius: 0.25, minDrop: 0.15, minAreaM2: 0.02 };
const ARM = { lengthM: 1, mostAreaM2: 0.08, besideM: 0.13, behindMm: 100, sleeveM: 0.45 };
/** Places just outside a crown, as turns from straight above it. From overhead, nothing can hide a higher part. */
const OVER_CROWN = { radiusM: 0.16, turns: [-0.6, 0, 0.6], behindMm: 80, steepestSine: 0.85 };
/** A lower head may be nearer to a higher one's shoulder than that, if it has free space above it. */
const CHILD = { leastHeightM: 0.85, lowerByM: 0.2, fromHeadM: 0.3, freeM: 0.15 };
/** Further away, depth flickers in patches as large as a head, so a body must hide this much of the known room. */
const SURE_RANGE_M = 4.5;
const MIN_FAR_AREA_M2 = 0.15;
const MIN_PARTIAL_AREA_M2 = 0.12;

interface Peak {
  top: Vec3;
  blob: Blob;
}

export interface Head {
  head: Vec3;
  /** False when the image cuts it off. */
  isWhole: boolean;
  blob: Blob;
}

/** Heads, from depth alone: the thick parts of these blobs that are the highest thing around. */
export function findHeads(view: SensorView, foreground: Foreground, blobs: Blob[], image: Uint16Array): Head[] {
  const columns = highestCores(view, foreground, blobs).sort((a, b) => b.top[1] - a.top[1]);
  const isHighestWithin = (reach: number, peak: Peak): boolean =>
    columns.find((other) => apartOnFloor(other.top, peak.top) < reach) === peak;
  const summits = columns.filter((peak) => isHighestWithin(CHILD.freeM, peak));
  const highest = summits.filter((peak) => isHighestWithin(PERSONAL_SPACE_M, peak));
  const isChild = (peak: Peak): boolean =>
    peak.top[1] > CHILD.leastHeightM &&
    summits.every(
      ({ top }) =>
        top[1] <= peak.top[1] ||
        apartOnFloor(top, peak.top) > (top[1] - peak.top[1] > CHILD.lowerByM ? CHILD.fromHeadM : PERSONAL_SPACE_M),
    ) &&
    hasFreeCrown(view, foreground, peak) &&
    hasTrunk(view, foreground, peak);
  const peaks = summits.filter((peak) => highest.includes(peak) || isChild(peak));
  // A sleeve can be as thick as a head, but nothing is under it. The far arm shows apart, behind the trunk.
  const isArm = (peak: Peak): boolean =>
    peaks.some(
      (other) =>
        other !== peak &&
        apartOnFloor(other.top, peak.top) < ARM.lengthM &&
        (other.blob === peak.blob
          ? isFarSleeve(view, peak, other) ||
            (!hasTrunk(view, foreground, peak, other) && hasTrunk(view, foreground, other))
          : peak.blob.areaM2 < ARM.mostAreaM2 && other.top[1] > peak.top[1] && isBehind(view, foreground, peak)),
    );
  const overNeck = ({ top, blob }: Peak): Head | null => {
    const head = headOverNeck(view, foreground, blob, top, image);
    return head && { head, isWhole: true, blob };
  };
  return peaks.flatMap((peak) => {
    const isHighest = highest.includes(peak);
    return isArm(peak) ? [] : (examine(view, foreground, peak, isHighest) ?? (isHighest ? overNeck(peak) : null) ?? []);
  });
}

/** Whether the sensor sees past a peak just above it and on one side, as it does past a head and not past a hip or an elbow. */
function hasFreeCrown(view: SensorView, { depthMm }: Foreground, { top }: Peak): boolean {
  const [x, , z] = normalize(subtract(top, view.origin));
  const isFree = (offset: Vec3): boolean => {
    const seen = view.imageOf(addScaled(top, offset, CHILD.freeM));
    const mm = seen && seen.pixel >= 0 ? depthMm[view.cellOf(seen.pixel)] : 1;
    return mm === 0 || mm > (seen?.mm ?? 0) + 120;
  };
  return isFree([x / 2, 1, z / 2]) && (isFree([z, 0, -x]) || isFree([-z, 0, x]));
}

/** Whether the body goes on above, or may do so behind something nearer, as it does above an elbow or a half-hidden hip. */
function isCovered(view: SensorView, { depthMm }: Foreground, head: Vec3): boolean {
  const away = normalize(subtract(head, view.origin));
  if (Math.abs(away[1]) > OVER_CROWN.steepestSine) return false;
  const aside = normalize(cross(away, UP));
  const above = cross(aside, away);
  const covered = OVER_CROWN.turns.filter((turn) => {
    const offset = addScaled(scale(above, Math.cos(turn)), aside, Math.sin(turn));
    const seen = view.imageOf(addScaled(head, offset, OVER_CROWN.radiusM));
    const mm = seen && seen.pixel >= 0 ? depthMm[view.cellOf(seen.pixel)] : 0;
    return seen && mm > 0 && mm < seen.mm + OVER_CROWN.behindMm;
  });
  return covered.length > 1;
}

/** Far away there are too few cells to tell a thick sleeve from a child. */
function isFarSleeve(view: SensorView, { top }: Peak, other: Peak): boolean {
  return (
    distance(top, view.origin) > SURE_RANGE_M &&
    other.top[1] - top[1] > CHILD.lowerByM &&
    apartOnFloor(top, other.top) < ARM.sleeveM
  );
}

function isBehind(view: SensorView, { depthMm }: Foreground, { top }: Peak): boolean {
  const seen = view.imageOf(top);
  if (!seen || seen.pixel < 0) return false;
  const [cell, reach] = [view.cellOf(seen.pixel), Math.round(ARM.besideM / view.cellSize(seen.mm))];
  return [-1, 1, -view.columns, view.columns]
    .map((side) => depthMm[cell + side * reach])
    .some((mm) => mm > 0 && mm < seen.mm - ARM.behindMm);
}

/** Of its own, and not the side of a `rival`'s. */
function hasTrunk(view: SensorView, { cells, points, depthMm }: Foreground, { top }: Peak, rival?: Peak): boolean {
  const squaredGap = (cell: number, [x, , z]: Vec3): number =>
    (points[3 * cell] - x) ** 2 + (points[3 * cell + 2] - z) ** 2;
  let areaM2 = 0;
  for (const cell of cells) {
    const apart2 = squaredGap(cell, top);
    if (apart2 > TRUNK.radius ** 2 || top[1] - points[3 * cell + 1] < TRUNK.minDrop) continue;
    if (!rival || 2 * apart2 < squaredGap(cell, rival.top)) areaM2 += view.cellSize(depthMm[cell]) ** 2;
  }
  return areaM2 > TRUNK.minAreaM2;
}

/** The highest thick point over each square of the floor. */
function highestCores(view: SensorView, { depthMm, inset, points }: Foreground, blobs: Blob[]): Peak[] {
  const highest = new Map<number, Peak>();
  for (const blob of blobs) {
    const range = depthMm[blob.cells[0]] / 1000;
    const isSolid = range < SURE_RANGE_M || blob.hidingAreaM2 > MIN_FAR_AREA_M2;
    if (blob.areaM2 < HEAD.minAreaM2 || !isSolid) continue;
    for (const cell of blob.cells) {
      const y = points[3 * cell + 1];
      if (y < MIN_HEAD_HEIGHT_M || inset[cell] * view.cellSize(depthMm[cell]) < CORE_RADIUS_M) continue;
      const square = Math.floor(points[3 * cell] / PLAN_CELL_M) * 4096 + Math.floor(points[3 * cell + 2] / PLAN_CELL_M);
      if (y > (highest.get(square)?.top[1] ?? 0)) highest.set(square, { top: pointAt(points, cell), blob });
    }
  }
  return [...highest.values()];
}

/** The cells just under a peak, and the area of all that stands near it. */
function surroundingsOf(
  view: SensorView,
  { cells, points, depthMm }: Foreground,
  top: Vec3,
  ownSpace: number,
): { around: number[]; bodyAreaM2: number } {
  const found = { around: [] as number[], bodyAreaM2: 0 };
  for (const cell of cells) {
    const drop = top[1] - points[3 * cell + 1];
    const apart2 = (points[3 * cell] - top[0]) ** 2 + (points[3 * cell + 2] - top[2]) ** 2;
    if (apart2 > (2 * PERSONAL_SPACE_M) ** 2) continue;
    found.bodyAreaM2 += view.cellSize(depthMm[cell]) ** 2;
    if (apart2 < ownSpace ** 2 && drop < 0.25) found.around.push(cell);
  }
  return found;
}

function examine(view: SensorView, foreground: Foreground, { top, blob }: Peak, isHighest: boolean): Head | null {
  const { points, depthMm, inset } = foreground;
  const sizeOf = (cell: number): number => view.cellSize(depthMm[cell]);
  const { around, bodyAreaM2 } = surroundingsOf(view, foreground, top, isHighest ? PERSONAL_SPACE_M : CHILD.freeM);
  if (bodyAreaM2 < MIN_BODY_AREA_M2) return null;

  const away = normalize(subtract(top, view.origin));
  let head = addScaled(top, away, HEAD.behindFace);
  let skull: number[] = [];
  for (let iteration = 0; iteration < 3; iteration++) {
    skull = around.filter((cell) => foreground.isNear(cell, head, HEAD.reach));
    if (skull.length === 0) return null;
    head = addScaled(foreground.centroidOf(skull), away, HEAD.behindFace);
  }

  // Shoulders and furniture go on sideways at the level of their top, and a head does not.
  const level = around
    .filter((cell) => inset[cell] * sizeOf(cell) > CORE_RADIUS_M && points[3 * cell + 1] > top[1] - 0.07)
    .map((cell) => pointAt(points, cell));
  const end = maxBy(level, (point) => apartOnFloor(point, top)) ?? top;
  const width = Math.max(0, ...level.map((point) => apartOnFloor(point, end))) + 2 * CORE_RADIUS_M;
  // What runs off the image at nearly this height may well go on higher, as a neck does beside a shoulder.
  const isCut = around.some(
    (cell) => foreground.isAtBorder(cell) && (points[3 * cell + 1] > top[1] - HEAD.reach || skull.includes(cell)),
  );
  if (!isCut && width < HEAD.maxWidth && !isCovered(view, foreground, head)) return { head, isWhole: true, blob };
  return isHighest && blob.isCut && blob.areaM2 > MIN_PARTIAL_AREA_M2 ? { head, isWhole: false, blob } : null;
}
