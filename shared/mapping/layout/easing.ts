import { add, addScaled, dot, length, scale, subtract, type Vec3 } from '../../math/vec3.js';
import { type Box, bottomOf, boxToWorld, frontOf, penetration, reachAlong } from '../box.js';
import type { Copy } from './copies.js';
import type { Rules } from './rules.js';
import { usesWall } from './supports.js';

const MAX_STEPS = 60;
/** Each step undoes this share of an overlap, so that what is pushed has time to push in turn. */
const RATE = 0.5;
const STEP_M = { min: 0.004, max: 0.05 };

/**
 * Puts `newcomer` at `start` and lets overlapping boxes push each other apart, in steps too short to cross a wall. A step
 * that breaks one of a box's own rules is not taken. Unless all end up valid, everything goes back and this is false.
 */
export function easeIn(
  rules: Rules,
  newcomer: Copy,
  start: Box,
  valid: readonly Copy[],
  isPinned: (copy: Copy) => boolean,
): boolean {
  const copies = [...valid, newcomer];
  const before = copies.map(({ box }) => box);
  newcomer.box = start;
  const disturbed = new Set([newcomer]);
  for (let step = 0, hasMoved = true; step < MAX_STEPS && hasMoved; step++) {
    const pushes = pushesAmong(copies, disturbed);
    if (pushes.size === 0) {
      if (rules.accessFaultOf(copies)) break;
      return true;
    }
    hasMoved = false;
    for (const [copy, push] of pushes) {
      const moved = isPinned(copy) ? null : nudged(rules, copy, push);
      if (!moved) continue;
      copy.box = moved;
      disturbed.add(copy);
      hasMoved = true;
    }
  }
  copies.forEach((copy, i) => {
    copy.box = before[i];
  });
  return false;
}

function pushesAmong(copies: readonly Copy[], disturbed: ReadonlySet<Copy>): Map<Copy, Vec3> {
  const pushes = new Map<Copy, Vec3>();
  for (const copy of disturbed) {
    for (const other of copies) {
      if (other === copy || !copy.box || !other.box || !penetration(copy.box, other.box)) continue;
      for (const [a, b] of disturbed.has(other)
        ? [[copy, other]]
        : [
            [copy, other],
            [other, copy],
          ]) {
        pushes.set(a, add(pushes.get(a) ?? [0, 0, 0], wayOut(a, a.box as Box, b.box as Box)));
      }
    }
  }
  return pushes;
}

/** What is on a wall can only slide along it. */
function wayOut({ item }: Copy, box: Box, other: Box): Vec3 {
  if (!usesWall(item.on)) return penetration(box, other) ?? [0, 0, 0];
  const yaw = box.yaw + Math.PI / 2;
  const along = dot(subtract(box.centre, other.centre), frontOf({ yaw }));
  const depth = reachAlong(box, yaw) + reachAlong(other, yaw) - Math.abs(along);
  const rise = box.centre[1] - other.centre[1];
  const height = (box.size[1] + other.size[1]) / 2 - Math.abs(rise);
  if (item.on === 'wall' && height < depth) return [0, rise < 0 ? -height : height, 0];
  return scale(frontOf({ yaw }), along < 0 ? -depth : depth);
}

function nudged(rules: Rules, copy: Copy, push: Vec3): Box | null {
  const box = copy.box as Box;
  const depth = length(push);
  if (depth < 1e-9) return null;
  // A point on what carries the box, so that it stays there.
  const anchor: Vec3 = usesWall(copy.item.on)
    ? boxToWorld(box, [0, 0, -box.size[2] / 2])
    : [box.centre[0], bottomOf(box), box.centre[2]];
  for (const stride of [Math.min(STEP_M.max, RATE * depth + STEP_M.min), STEP_M.min]) {
    const moved = rules.supports.settle(copy, addScaled(anchor, push, stride / depth), box.yaw);
    if (length(subtract(moved.centre, box.centre)) < 2 * STEP_M.max && !rules.ownFaultOf(copy, moved)) return moved;
  }
  return null;
}
