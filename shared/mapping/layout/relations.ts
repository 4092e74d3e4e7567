import { pick, type Random } from '../../math/random.js';
import { radians } from '../../math/scalar.js';
import { lerp, type Vec3 } from '../../math/vec3.js';
import { worldToBox } from '../../room/tags.js';
import {
  type Box,
  baseOf,
  bottomOf,
  boxToWorld,
  levelDistance,
  levelGap,
  reachAlong,
  topOf,
  yawBetween,
  yawTowards,
} from '../box.js';
import { type FreeSpace, liesWithin } from '../free-space.js';
import { type Copy, relatedBox } from './copies.js';
import { type Relations, SIDES, type Side } from './items.js';
import type { Footing } from './supports.js';

const NEXT_TO_GAP_M = [0, 0.3] as const;
const IN_LINE_GAP_M = [0.3, 4] as const;
const OFF_LINE_M = 0.15;
const FACING_WITHIN = radians(25);
const EDGE_GAP_M = 0.15;
/** The thickness of the top that an item goes under. */
const TOP_M = 0.04;
/** How far along the way from one item to the other counts as between them. */
const BETWEEN = [0.25, 0.75] as const;
const ROUNDING_M = 1e-6;

const SIDE_YAW: Record<Side, number> = { front: 0, right: Math.PI / 2, back: Math.PI, left: -Math.PI / 2 };

function gapRangeOf({ gap, nextTo, inLineWith }: Relations): readonly [number, number] {
  return gap ?? (nextTo ? NEXT_TO_GAP_M : inLineWith ? IN_LINE_GAP_M : [0, Number.POSITIVE_INFINITY]);
}

/** The first of a copy's conditions that a box breaks, as words that follow "it". */
export function brokenRelation(space: FreeSpace, copy: Copy, box: Box, { level, wall }: Footing): string | null {
  const { where } = copy;
  const fails = (name: string | undefined, holds: (other: Box) => boolean): boolean => {
    const other = relatedBox(copy, name);
    return other !== null && !holds(other);
  };
  const isOver = (other: Box): boolean => baseOf(box).every((corner) => levelDistance(other, corner) < ROUNDING_M);
  if (fails(where.onTopOf, (other) => isOver(other) && Math.abs(bottomOf(box) - topOf(other)) < ROUNDING_M))
    return `is not wholly on top of "${where.onTopOf}"`;
  if (fails(where.under, (other) => isOver(other) && topOf(box) <= topOf(other) - TOP_M))
    return `is not wholly under "${where.under}"`;
  if (fails(where.inLineWith, (other) => isAhead(other, box.centre)))
    return `is not in line with "${where.inLineWith}"`;
  if (fails(where.facing, (other) => yawBetween(box.yaw, yawTowards(box.centre, other.centre)) <= FACING_WITHIN))
    return `does not face "${where.facing}"`;
  if (where.sides && fails(where.nextTo, (other) => where.sides?.includes(sideOf(other, box)) ?? true))
    return `is not at the ${where.sides.join(' or ')} of "${where.nextTo}"`;

  const spaced = where.nextTo ?? where.inLineWith ?? where.facing;
  const [min, max] = gapRangeOf(where);
  const isSpaced = (gap: number): boolean => gap >= min - ROUNDING_M && gap <= max + ROUNDING_M;
  if (fails(spaced, (other) => isSpaced(levelGap(box, other)))) return `is not ${min} to ${max} m from "${spaced}"`;

  const [from, to] = where.between?.map((name) => relatedBox(copy, name)) ?? [];
  if (from && to && !isBetween(from.centre, to.centre, box.centre))
    return `is not between "${where.between?.join('" and "')}"`;

  if (where.atEdge && !wall) {
    const below = relatedBox(copy, where.onTopOf);
    const behind = [-0.45, 0, 0.45].map((x) => boxToWorld(box, [x * box.size[0], 0, -box.size[2] / 2 - EDGE_GAP_M]));
    if (behind.some((point) => (below ? levelDistance(below, point) === 0 : level && liesWithin(level, [point]))))
      return 'is not at an edge';
  }
  for (const [name, least] of Object.entries(where.awayFrom ?? {})) {
    const others = copy.related.has(name)
      ? [relatedBox(copy, name)]
      : space.openings.filter(({ kind }) => `${kind}s` === name).map(({ leaf }) => leaf);
    if (others.some((other) => other && levelGap(box, other) < least))
      return `is within ${least} m of ${copy.related.has(name) ? `"${name}"` : name}`;
  }
  return null;
}

/** A random place that is likely to keep the conditions that tie a copy to others; null when none says where. */
export function suggestedPlace(copy: Copy, random: Random): { point: Vec3; yaw: number } | null {
  const { where, size } = copy;
  const between = ([low, high]: readonly number[]): number => low + (high - low) * random();
  const carrier = relatedBox(copy, where.onTopOf ?? where.under);
  const [from, to] = where.between?.map((name) => relatedBox(copy, name)) ?? [];
  const [ahead, neighbour] = [relatedBox(copy, where.inLineWith), relatedBox(copy, where.nextTo)];
  const onLevelWith = (other: Box, [x, , z]: Vec3): Vec3 => [x, bottomOf(other), z];

  if (carrier) {
    const [x, z] = [0, 2].map((axis) => (Math.max(0, carrier.size[axis] - size[axis]) / 2) * between([-1, 1]));
    const back = Math.min(0, size[2] - carrier.size[2]) / 2;
    return { point: onLevelWith(carrier, boxToWorld(carrier, [x, 0, where.atEdge ? back : z])), yaw: carrier.yaw };
  }
  if (from && to)
    return {
      point: onLevelWith(from, lerp(from.centre, to.centre, between(BETWEEN))),
      yaw: yawTowards(from.centre, to.centre),
    };
  if (ahead && !neighbour) {
    const reach = (ahead.size[2] + size[2]) / 2 + between(gapRangeOf(where));
    return { point: onLevelWith(ahead, boxToWorld(ahead, [0, 0, reach])), yaw: ahead.yaw + Math.PI };
  }
  if (!neighbour) return null;
  const yaw = neighbour.yaw + SIDE_YAW[pick(random, where.sides ?? SIDES)];
  const own = { yaw: neighbour.yaw, size };
  // One that turns to face something may swing a corner towards its neighbour.
  const swing = where.facing ? random() * (Math.hypot(size[0], size[2]) / 2 - reachAlong(own, yaw)) : 0;
  const out = reachAlong(neighbour, yaw) + reachAlong(own, yaw) + swing + between(gapRangeOf(where));
  const along = reachAlong(neighbour, yaw + Math.PI / 2) * between([-1, 1]) * random();
  return {
    point: onLevelWith(neighbour, boxToWorld({ centre: neighbour.centre, yaw }, [along, 0, out])),
    yaw: neighbour.yaw,
  };
}

function isAhead(other: Box, point: Vec3): boolean {
  const [x, , z] = worldToBox(other, point);
  return z > 0 && Math.abs(x) <= OFF_LINE_M;
}

function isBetween(from: Vec3, to: Vec3, point: Vec3): boolean {
  const [x, , z] = worldToBox({ centre: from, yaw: yawTowards(from, to) }, point);
  const share = z / Math.hypot(to[0] - from[0], to[2] - from[2]);
  return Math.abs(x) <= OFF_LINE_M && share >= BETWEEN[0] && share <= BETWEEN[1];
}

function sideOf(other: Box, box: Box): Side {
  const [x, , z] = worldToBox(other, box.centre);
  const beyond = (along: number, yaw: number): number =>
    Math.abs(along) - reachAlong(other, yaw) - reachAlong(box, yaw);
  if (beyond(x, other.yaw + Math.PI / 2) > beyond(z, other.yaw)) return x > 0 ? 'right' : 'left';
  return z > 0 ? 'front' : 'back';
}
