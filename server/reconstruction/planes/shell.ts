import { facing, fitPlane, heightAbove } from '../../../shared/geometry/plane.js';
import { radians } from '../../../shared/math/scalar.js';
import { sum } from '../../../shared/math/statistics.js';
import { distance, dot } from '../../../shared/math/vec3.js';
import { frameOf, orientationOf } from '../../../shared/room/surface-frame.js';
import { areaWhere, FlatView } from '../fusion/flat-view.js';
import type { EvenCloud } from '../fusion/surfels.js';
import type { FoundPlane } from './planes.js';

export interface ShellPlane extends FoundPlane {
  label: 'floor' | 'wall' | 'ceiling';
}

export interface Levels {
  floorY: number;
  /** Null when no ceiling was seen. */
  ceilingY: number | null;
}

const FLOOR_BAND_M = 0.07;
const MIN_CEILING_HEIGHT_M = 1.9;
/** Posters, skirting and rugs stand out by less than this, and belong to what is behind them. */
const SAME_PLANE_M = 0.05;
const SAME_PLANE_PER_M = 0.004;
const SAME_PLANE_COSINE = Math.cos(radians(10));
const MIN_WALL = { areaM2: 0.25, width: 0.25, height: 0.6 };
/** A small wall is a solid one. Scraps that happen to line up are not. */
const SMALL_WALL = { areaM2: 3, minFill: 0.3 };
const DOORWAY = { maxWidth: 1.3, lintelHeight: 2.2 };
const MAX_SCRAP_M2 = 0.12;
const BEHIND_M = 0.12;
const SAME_HEIGHT_M = 0.06;

/** Picks out the floor, the walls and the ceiling, each as one plane however furniture and doors cut it up. */
export function findShell(
  cloud: EvenCloud,
  planes: FoundPlane[],
  floorY: number,
): { shell: ShellPlane[]; rest: FoundPlane[]; levels: Levels } {
  const isLevel = ({ normal }: FoundPlane): boolean => orientationOf(normal) === 'horizontal';
  const isCeiling = (plane: FoundPlane): boolean =>
    isLevel(plane) && plane.normal[1] < 0 && plane.centre[1] - floorY >= MIN_CEILING_HEIGHT_M && plane.areaM2 >= 0.5;
  const levels = { floorY, ceilingY: planes.find(isCeiling)?.centre[1] ?? null };
  const isFloor = (plane: FoundPlane): boolean =>
    isLevel(plane) && plane.normal[1] > 0 && Math.abs(plane.centre[1] - floorY) < FLOOR_BAND_M;

  const shell: ShellPlane[] = [];
  const free = new Set(planes);
  for (const plane of planes) {
    if (!free.has(plane)) continue;
    const isUpright = orientationOf(plane.normal) === 'vertical' && plane.areaM2 >= MIN_WALL.areaM2;
    const label = isFloor(plane) ? 'floor' : isCeiling(plane) ? 'ceiling' : isUpright ? 'wall' : null;
    if (!label) continue;
    let parts = [...free].filter((other) => isCoplanar(plane, other) || (label === 'floor' && isFloor(other)));
    if (label === 'wall') parts = partsOfOneWall(cloud, plane, parts, floorY);
    const whole = merge(cloud, parts);
    if (label === 'wall' && !isWall(cloud, whole, levels)) continue;
    shell.push({ ...whole, label });
    for (const part of parts) free.delete(part);
  }
  return { shell, rest: [...free], levels };
}

function isCoplanar(plane: FoundPlane, other: FoundPlane): boolean {
  const allowed = SAME_PLANE_M + SAME_PLANE_PER_M * distance(plane.centre, other.centre);
  return dot(plane.normal, other.normal) > SAME_PLANE_COSINE && Math.abs(heightAbove(plane, other.centre)) < allowed;
}

function merge(cloud: EvenCloud, parts: FoundPlane[]): FoundPlane {
  if (parts.length === 1) return parts[0];
  const members = parts.flatMap((part) => part.members);
  const fitted = facing(fitPlane(cloud.points, members) ?? parts[0], parts[0].normal);
  return { ...fitted, members, areaM2: sum(parts.map(({ areaM2 }) => areaM2)) };
}

/** Coplanar pieces are one wall unless the room carries on between them, as it does between two pillars. */
function partsOfOneWall(cloud: EvenCloud, main: FoundPlane, coplanar: FoundPlane[], floorY: number): FoundPlane[] {
  const view = new FlatView(frameOf(main), cloud.points);
  // Where the wall was seen high enough, its lintel joins the two sides of a door already.
  const isLintelUnseen = view.boundsOf(main.members).max[1] - floorY < DOORWAY.lintelHeight;
  const spans = coplanar
    .map((part) => {
      const { min, max } = view.boundsOf(part.members);
      return { part, from: min[0], to: max[0], isScrap: part.areaM2 < MAX_SCRAP_M2 };
    })
    .sort((a, b) => a.from - b.from);
  const runs: { parts: FoundPlane[]; from: number; to: number }[] = [];
  for (const { part, from, to } of spans.filter(({ isScrap }) => !isScrap)) {
    const run = runs.at(-1);
    const gap = run ? from - run.to : 0;
    const isDoorway = run && isLintelUnseen && gap < DOORWAY.maxWidth && Math.max(run.to - run.from, to - from) > gap;
    const isOpen = (start: number): boolean =>
      areaWhere(cloud, (point) => {
        const height = view.height(point);
        return height < -BEHIND_M && height > -1 && view.u(point) > start && view.u(point) < from;
      }) >
      0.1 * gap;
    if (run && (gap < BEHIND_M || isDoorway || !isOpen(run.to))) {
      run.parts.push(part);
      run.to = Math.max(run.to, to);
    } else runs.push({ parts: [part], from, to });
  }
  const own = runs.find(({ parts }) => parts.includes(main));
  if (!own) return [main];
  const scraps = spans.filter(
    ({ isScrap, from, to }) => isScrap && from > own.from - BEHIND_M && to < own.to + BEHIND_M,
  );
  return [...own.parts, ...scraps.map(({ part }) => part)];
}

/** A wall ends the room. Over the top of a wardrobe, however large, more of the room can be seen. */
function isWall(cloud: EvenCloud, plane: FoundPlane, { floorY, ceilingY }: Levels): boolean {
  const view = new FlatView(frameOf(plane), cloud.points);
  const { min, max } = view.boundsOf(plane.members);
  const [width, height] = [max[0] - min[0], max[1] - min[1]];
  if (
    plane.areaM2 < MIN_WALL.areaM2 ||
    (width < MIN_WALL.width && height < DOORWAY.lintelHeight) ||
    height < MIN_WALL.height
  )
    return false;
  const top = plane.members.reduce((highest, point) => Math.max(highest, cloud.points[3 * point + 1]), floorY);
  if (plane.areaM2 < 1 && height < 1.3) return false;
  if (plane.areaM2 < SMALL_WALL.areaM2 && plane.areaM2 < SMALL_WALL.minFill * width * height) return false;
  if (plane.areaM2 < SMALL_WALL.areaM2 && top - height > floorY + DOORWAY.lintelHeight) return false;
  if (ceilingY !== null && top > ceilingY - 0.25) return true;
  const overTheTop = areaWhere(cloud, (point) => {
    // Its own top counts, and another wall that ends at the same height, as in a model with no ceiling, does not.
    const lowest = top + (cloud.normals[3 * point + 1] > 0.5 ? -SAME_HEIGHT_M : SAME_HEIGHT_M);
    if (cloud.points[3 * point + 1] < lowest || view.height(point) > -BEHIND_M) return false;
    return view.u(point) > min[0] + 0.1 * width && view.u(point) < max[0] - 0.1 * width;
  });
  return overTheTop < 0.1 * width;
}
