import { heightAbove } from '../../shared/geometry/plane.js';
import { boundsOf } from '../../shared/geometry/polygon.js';
import { radians } from '../../shared/math/scalar.js';
import { sum } from '../../shared/math/statistics.js';
import { distance, dot } from '../../shared/math/vec3.js';
import { type Room, type Surface, surfaceToWorld, worldToSurface } from '../../shared/room/room.js';
import { middleOf, numbered } from '../../shared/room/surface-frame.js';
import { keepingTags } from '../../shared/room/tags.js';

const SAME_PLANE = { cosine: Math.cos(radians(10)), gapM: 0.07 };
/** Two opposite walls stay in their planes under a tilt, so they must not be enough. */
const SAME_WORLD = { cosine: Math.cos(radians(2.5)), share: 0.7 };
const MIN_OVERLAP = 0.15;
const MOVED = { heightM: 0.03, areaRatio: 0.7 };

/** Names a new room's surfaces. Those that the earlier room had keep their ids, and its tags stay where they are. */
export function carryOver(room: Room, earlier: Room | null): Room {
  const before = earlier?.surfaces ?? [];
  const pairs = room.surfaces
    .flatMap((now) =>
      before.map((old) => ({ now, id: old.id, score: likeness(now, old) })).filter(({ score }) => score > 0),
    )
    .sort((a, b) => b.score - a.score);
  const ids = new Map<Surface, string>();
  const taken = new Set<string>();
  for (const { now, id } of pairs) {
    if (ids.has(now) || taken.has(id)) continue;
    ids.set(now, id);
    taken.add(id);
  }
  const surfaces = numbered(
    room.surfaces.map((surface) => ({ ...surface, id: ids.get(surface) ?? '' })),
    before.map(({ id }) => id),
  );
  return keepingTags({ ...room, surfaces }, earlier);
}

/** Whether coordinates mean the same place in both rooms: the floor is as high, and most other surfaces have stayed. */
export function shareAWorld(first: Room, second: Room): boolean {
  const floors = [first, second].map(({ surfaces }) => surfaces.find(({ label }) => label === 'floor'));
  if (floors[0] && floors[1] && Math.abs(heightAbove(floors[0], middleOf(floors[1]))) > SAME_PLANE.gapM) return false;
  const [these, those] = [first, second].map(({ surfaces }) => surfaces.filter(({ label }) => label !== 'floor'));
  const areaOf = (surfaces: Surface[]): number => sum(surfaces.map(({ areaM2 }) => areaM2));
  const stayed = these.filter((now) =>
    those.some((old) => dot(now.normal, old.normal) > SAME_WORLD.cosine && likeness(now, old) > 1),
  );
  return areaOf(stayed) >= SAME_WORLD.share * Math.min(areaOf(these), areaOf(those));
}

/** Above 1 for a surface that stayed, below 1 for the top of a piece of furniture that may have moved, and otherwise 0. */
function likeness(now: Surface, old: Surface): number {
  if (dot(now.normal, old.normal) < SAME_PLANE.cosine) return 0;
  const [here, there] = [middleOf(now), middleOf(old)];
  const overlap = Math.abs(heightAbove(old, here)) < SAME_PLANE.gapM ? overlapOf(now, old) : 0;
  const isSameKind = now.label === (old.foundLabel ?? old.label);
  if (overlap > (isSameKind ? MIN_OVERLAP : 0.5)) return 1 + overlap;
  const isAlike =
    isSameKind &&
    (now.label === 'table' || now.label === 'seat') &&
    Math.abs(here[1] - there[1]) < MOVED.heightM &&
    Math.min(now.areaM2, old.areaM2) > MOVED.areaRatio * Math.max(now.areaM2, old.areaM2);
  return isAlike ? 1 / (2 + distance(here, there)) : 0;
}

/** Intersection over union of the rectangles around two coplanar surfaces. */
function overlapOf(now: Surface, old: Surface): number {
  const a = boundsOf(old.outline);
  const b = boundsOf(now.outline.map((ring) => ring.map((uv) => worldToSurface(old, surfaceToWorld(now, uv)))));
  const [width, height] = [0, 1].map((axis) =>
    Math.max(0, Math.min(a.max[axis], b.max[axis]) - Math.max(a.min[axis], b.min[axis])),
  );
  const [first, second] = [a, b].map(({ min, max }) => (max[0] - min[0]) * (max[1] - min[1]));
  return (width * height) / (first + second - width * height);
}
