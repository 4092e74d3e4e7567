import { heightAbove } from '../../geometry/plane.js';
import { clearance } from '../../geometry/polygon.js';
import { clamp, radians } from '../../math/scalar.js';
import { maxBy } from '../../math/statistics.js';
import { addScaled, dot, type Vec3 } from '../../math/vec3.js';
import { type Surface, worldToSurface } from '../../room/room.js';
import { middleOf } from '../../room/surface-frame.js';
import { type Box, backOf, baseOf, bottomOf, boxToWorld, frontOf, topOf, yawBetween, yawOf } from '../box.js';
import { type FreeSpace, liesWithin } from '../free-space.js';
import { SKIN_M } from '../solids.js';
import { patchAround } from '../surface-sampler.js';
import { type Copy, relatedBox } from './copies.js';
import type { Mount } from './items.js';

/** Skirting and the ragged edge of a scanned floor keep furniture off a wall, so these gaps are tried in turn. */
const WALL_GAPS_M = [0.002, 0.025, 0.05, 0.08, 0.11];
const RESTING_GAP_M = 0.01;
/** A scanned wall's outline may start this far above the floor. */
const WALL_FOOT_M = 0.15;
const HIGHEST_SHELF_M = 1.5;
const SQUARE_TO_WALL = radians(1);

/** The real surfaces that a box rests on. */
export interface Footing {
  level: Surface | null;
  wall: Surface | null;
}

/** Puts boxes on the room's surfaces, and finds what a box rests on. */
export class Supports {
  readonly walls: Surface[];
  readonly floors: Surface[];
  readonly desks: Surface[];
  private readonly levels: Record<Mount, Surface[]>;

  constructor(private readonly space: FreeSpace) {
    const surfaces = space.room.surfaces.filter(({ outline }) => outline.length > 0);
    const upward = surfaces.filter(({ orientation, normal }) => orientation === 'horizontal' && normal[1] > 0);
    this.walls = surfaces.filter(({ label, orientation }) => label === 'wall' && orientation === 'vertical');
    this.floors = upward.filter(({ label }) => label === 'floor');
    this.desks = upward.filter(({ label }) => label === 'table');
    const shelves = upward.filter(
      (surface) => surface.label === 'other' && middleOf(surface)[1] - space.floorY <= HIGHEST_SHELF_M,
    );
    this.levels = {
      'against-wall': this.floors,
      wall: [],
      desk: [...this.desks, ...this.floors],
      floor: this.floors,
      horizontal: [...this.desks, ...shelves, ...this.floors],
    };
  }

  levelsFor(mount: Mount): Surface[] {
    return this.levels[mount];
  }

  /** What the room lacks altogether for this kind of item. */
  missingFor({ item: { on }, where }: Copy): string | null {
    if (where.onTopOf) return null;
    if (usesWall(on) && this.walls.length === 0) return 'wall';
    if (on === 'wall' || this.levels[on].length > 0) return null;
    return on === 'desk' ? 'desk and no floor' : on === 'horizontal' ? 'horizontal surface' : 'floor';
  }

  /** The copy's box on the support nearest a point, or on `surface`. A wall overrules `yaw`. */
  settle(copy: Copy, point: Vec3, yaw: number, surface?: Surface): Box {
    const { size, item, where } = copy;
    const box: Box = { centre: point, yaw, size };
    const below = relatedBox(copy, where.onTopOf);
    if (below) return atHeight(box, topOf(below));
    const wall =
      usesWall(item.on) && (surface?.orientation === 'vertical' ? surface : nearest(this.walls, point, spanGap));
    if (!wall) return restingOn(surface ?? nearest(this.levels[item.on], point, outlineGap), box);

    const flush = { ...box, yaw: yawOf(wall.normal) };
    if (item.on === 'wall') return offWall(wall, flush, WALL_GAPS_M[0]);
    const floor = nearest(this.floors, offWall(wall, flush, 0).centre, outlineGap);
    const standing = restingOn(floor, flush);
    let first: Box | undefined;
    for (const gap of WALL_GAPS_M) {
      const tried = restingOn(floor, offWall(wall, standing, gap));
      first ??= tried;
      if (!floor || !hasWallBehind(wall, tried)) break;
      if (liesWithin(floor, baseOf(tried)) && this.blockerOf(tried, { level: floor, wall }) === undefined) return tried;
    }
    return first as Box;
  }

  /** Null when the box is not wholly on surfaces of the kind that the copy asks for. */
  footingOf({ item: { on }, where }: Copy, box: Box): Footing | null {
    if (where.onTopOf) return { level: null, wall: null };
    const base = baseOf(box);
    const level =
      this.levels[on].find((surface) => isWithinGap(surface, base, RESTING_GAP_M) && liesWithin(surface, base)) ?? null;
    if (!level && on !== 'wall') return null;
    if (!usesWall(on)) return { level, wall: null };
    const back = backOf(box);
    const maxGap = RESTING_GAP_M + (on === 'wall' ? 0 : Math.max(...WALL_GAPS_M));
    const wall = this.walls.find(
      (surface) =>
        isWithinGap(surface, back, maxGap) &&
        yawBetween(box.yaw, yawOf(surface.normal)) < SQUARE_TO_WALL &&
        (on === 'wall' ? liesWithin(surface, back) : hasWallBehind(surface, box)),
    );
    return wall ? { level, wall } : null;
  }

  /** The real thing in a box's way, apart from what it rests on. */
  blockerOf(box: Box, { level, wall }: Footing): Surface | null | undefined {
    const [width, height, depth] = box.size;
    const isOnWall = wall !== null && isWithinGap(wall, backOf(box), SKIN_M);
    // A thin item is tested as a thicker one, so that what stands on its place still counts.
    const [up, out] = [level ? SKIN_M : 0, isOnWall ? SKIN_M : 0];
    const size: Vec3 = [width, Math.max(height - up, up), Math.max(depth - out, out)];
    const centre = boxToWorld(box, [0, up + (size[1] - height) / 2, out + (size[2] - depth) / 2]);
    return this.space.blockerOf(
      { centre, yaw: box.yaw, size },
      [level, wall].filter((surface) => surface !== null),
    );
  }
}

export const usesWall = (mount: Mount): boolean => mount === 'wall' || mount === 'against-wall';

function gapOf(surface: Surface, corners: Vec3[]): number {
  let gap = Number.POSITIVE_INFINITY;
  for (const corner of corners) gap = Math.min(gap, heightAbove(surface, corner));
  return gap;
}

function isWithinGap(surface: Surface, corners: Vec3[], maxGap: number): boolean {
  const gap = gapOf(surface, corners);
  return gap > -1e-6 && gap <= maxGap;
}

function hasWallBehind(wall: Surface, box: Box): boolean {
  const foot = bottomOf(box) + WALL_FOOT_M;
  const heights = [foot, foot, Math.max(topOf(box), foot + RESTING_GAP_M), Math.max(topOf(box), foot + RESTING_GAP_M)];
  return liesWithin(
    wall,
    backOf(box).map(([x, , z], i) => [x, heights[i], z]),
  );
}

function atHeight(box: Box, bottom: number): Box {
  return { ...box, centre: [box.centre[0], bottom + box.size[1] / 2, box.centre[2]] };
}

/** Boxes stay upright, so on a sloping surface the highest corner carries them. */
function restingOn(surface: Surface | undefined, box: Box): Box {
  return surface ? atHeight(box, bottomOf(box) - gapOf(surface, baseOf(box)) / surface.normal[1]) : box;
}

function offWall(wall: Surface, box: Box, gap: number): Box {
  const front = frontOf(box);
  return { ...box, centre: addScaled(box.centre, front, (gap - gapOf(wall, backOf(box))) / dot(front, wall.normal)) };
}

function nearest(
  surfaces: Surface[],
  point: Vec3,
  sideways: (surface: Surface, point: Vec3) => number,
): Surface | undefined {
  if (surfaces.length === 1) return surfaces[0];
  // A surface that is seen from behind loses to its own other side.
  const depth = (height: number): number => (height < -SKIN_M ? 2 * height : height);
  return maxBy(surfaces, (surface) => -Math.hypot(depth(heightAbove(surface, point)), sideways(surface, point)));
}

const outlineGap = (surface: Surface, point: Vec3): number =>
  Math.max(0, -clearance(surface.outline, worldToSurface(surface, point)));

function spanGap(wall: Surface, point: Vec3): number {
  const { min, max } = patchAround(wall);
  const [u] = worldToSurface(wall, point);
  return Math.abs(u - clamp(u, min[0], max[0]));
}
