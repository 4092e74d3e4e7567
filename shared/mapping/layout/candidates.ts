import { pick, type Random } from '../../math/random.js';
import { addScaled, cross, lerp, normalize, subtract, UP, type Vec3 } from '../../math/vec3.js';
import { type Surface, surfaceToWorld } from '../../room/room.js';
import { middleOf } from '../../room/surface-frame.js';
import { type Box, yawOf, yawTowards } from '../box.js';
import { type Patch, patchAround, samplerOf } from '../surface-sampler.js';
import { type Copy, relatedBox } from './copies.js';
import { suggestedPlace } from './relations.js';
import type { Rules } from './rules.js';
import { usesWall } from './supports.js';

const EYE_LEVEL_M = [1, 1.7] as const;
/** After this share of the tries, wishes give way: eye level, the grid, and the very best facing. */
const STRICT_SHARE = 0.6;
const QUARTER_TURN = Math.PI / 2;
const OFF_EDGE_M = 0.02;

/** Random boxes for a copy, the most wanted kind of place first. None only if the room has no surfaces. */
export function* candidatesFor(rules: Rules, copy: Copy, random: Random, tries: number): Generator<Box> {
  const { supports, space } = rules;
  const { on } = copy.item;
  const lookedAt = relatedBox(copy, copy.where.facing)?.centre;
  const hanging = (isStrict: boolean): number => {
    const [low, high] = copy.item.height ?? (isStrict ? EYE_LEVEL_M : [0, EYE_LEVEL_M[1] + 1]);
    return space.floorY + low + (high - low) * random();
  };

  if (suggestedPlace(copy, random)) {
    for (let i = 0; i < tries; i++) {
      const { point, yaw } = suggestedPlace(copy, random) as { point: Vec3; yaw: number };
      const isStrict = i < STRICT_SHARE * tries;
      if (on === 'wall') point[1] = hanging(isStrict);
      else if (!copy.where.under && on !== 'floor' && isStrict && supports.desks.length > 0) point[1] += random();
      yield supports.settle(copy, point, lookedAt ? yawTowards(point, lookedAt) : yaw);
    }
    return;
  }
  if (supports.missingFor(copy)) {
    const shown = supports.floors[0] ?? space.room.surfaces.find(({ outline }) => outline.length > 0);
    if (shown) yield beside(shown, copy, random);
    return;
  }

  const choices = usesWall(on)
    ? [supports.walls]
    : on === 'desk'
      ? [supports.desks, supports.floors]
      : [supports.levelsFor(on)];
  for (const surfaces of choices) {
    const draw = samplerOf(
      surfaces.map((surface) => patchForCentre(surface, copy)),
      random,
    );
    for (let i = 0; draw && i < tries; i++) {
      const isStrict = i < STRICT_SHARE * tries;
      const { surface, uv } = draw();
      const point = surfaceToWorld(surface, uv);
      if (usesWall(on)) {
        if (on === 'wall' && (isStrict || copy.item.height)) point[1] = hanging(isStrict);
        yield supports.settle(copy, point, 0, surface);
      } else if (copy.where.atEdge) {
        const edge = atEdgeOf(surface, copy, random);
        yield supports.settle(copy, edge.point, edge.yaw, surface);
      } else if (lookedAt) {
        yield supports.settle(copy, point, yawTowards(point, lookedAt), surface);
      } else {
        yield supports.settle(copy, ...squared(rules, copy, surface, point, isStrict ? 0 : random() - 0.5), surface);
      }
    }
  }
}

/** Square to the grid or the desk, and towards the largest open space. `slack` allows the second-best turn, unsnapped. */
function squared(
  { space: { grid } }: Rules,
  { size }: Copy,
  surface: Surface,
  point: Vec3,
  slack: number,
): [Vec3, number] {
  const isFloor = surface.label === 'floor';
  const axis = isFloor ? grid.frame.yaw : yawOf(surface.uAxis);
  const facing = (from: Vec3): number =>
    axis +
    QUARTER_TURN * Math.round((yawTowards(from, grid.openCentre ?? middleOf(surface)) - axis) / QUARTER_TURN + slack);
  const yaw = facing(point);
  return [isFloor && slack === 0 ? grid.snap({ centre: point, yaw, size }) : point, yaw];
}

/** Keeps centres away from the rim. What is too large for the surface is centred on it, and so is what just fits. */
function patchForCentre(surface: Surface, { size, item }: Copy): Patch {
  const { min, max } = patchAround(surface);
  const narrowest = Math.min(size[0], size[2]);
  const sides =
    surface.orientation === 'vertical' ? [size[0], item.on === 'wall' ? size[1] : 0] : [narrowest, narrowest];
  for (const axis of [0, 1]) {
    const inset = Math.min(sides[axis] / 2, 0.499 * (max[axis] - min[axis]));
    min[axis] += inset;
    max[axis] -= inset;
  }
  return { surface, min, max };
}

function atEdgeOf(surface: Surface, { size }: Copy, random: Random): { point: Vec3; yaw: number } {
  const ring = pick(random, surface.outline);
  const start = Math.floor(random() * ring.length);
  // A scanned edge is ragged, so a chord over a few corners stands for it.
  const span = 1 + Math.floor(random() ** 3 * Math.min(6, ring.length - 1));
  const [from, to] = [start, start + span].map((i) => surfaceToWorld(surface, ring[i % ring.length]));
  const yaw = yawOf(cross(UP, subtract(to, from))) + (random() < 0.5 ? Math.PI : 0);
  return {
    point: addScaled(lerp(from, to, random()), [Math.sin(yaw), 0, Math.cos(yaw)], size[2] / 2 + OFF_EDGE_M),
    yaw,
  };
}

/** Where an item that the room has no surface for is shown, so that it is seen and is at no default position. */
function beside(surface: Surface, { size }: Copy, random: Random): Box {
  const ring = pick(random, surface.outline);
  const point = lerp(middleOf(surface), surfaceToWorld(surface, pick(random, ring)), 0.2 + 0.6 * random());
  const isUpright = surface.orientation === 'vertical';
  const centre = addScaled(point, normalize(surface.normal), size[isUpright ? 2 : 1] / 2);
  return { centre, yaw: isUpright ? yawOf(surface.normal) : 0, size };
}
