import { type Random, seededRandom } from '../math/random.js';
import { fromColumns, type Quaternion, toQuaternion } from '../math/rotation.js';
import { length, normalize, scale, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { type NamedPoint, pointsOf } from '../room/points.js';
import { type Opening, type Room, type Surface, type SurfaceLabel, vAxisOf } from '../room/room.js';
import { frameOf } from '../room/surface-frame.js';
import { surfaceUnder } from '../room/surface-under.js';
import { tagsAt } from '../room/tags.js';
import { type Arrangement, openArrangement, type SavedArrangement } from './arrangement.js';
import { FreeSpace } from './free-space.js';
import { type LayoutItem, parseLayout } from './layout/items.js';
import { Layout, type PlacedItem, type SavedLayout } from './layout/layout.js';
import { signQueries } from './sign-spot.js';
import type { Spot, SpotQuery, Target } from './spot-query.js';
import { DEFAULT_RADIUS_M, type Obstacle, pointOf, SpotFinder } from './spots.js';
import type { Waypoint } from './terrain/paths.js';
import type { WalkLimits } from './terrain/terrain.js';

/** The flat surface at a place. Both are null off the flat ones. */
interface OnSurface {
  /** Its id. */
  surface: string | null;
  label: SurfaceLabel | null;
}

/** What the room has at a point. The three flags are false away from every surface. */
export interface PointInfo extends OnSurface {
  tags: string[];
  lit: boolean;
  sensed: boolean;
  reachable: boolean;
}

export interface RayHit extends OnSurface {
  position: Vec3;
  /** Towards the ray's origin. */
  normal: Vec3;
  distance: number;
}

/** A place on any part of the room, flat or not. */
export interface Footing extends OnSurface {
  position: Vec3;
  /** Turns +Y onto the normal. */
  quaternion: Quaternion;
  normal: Vec3;
}

/** A place that a game asked for. `reason` is null if it got it. */
export interface PlacementOutcome {
  /** The item's name, or the query. */
  wanted: string | readonly SpotQuery[];
  required: boolean;
  reason: string | null;
}

export interface GameRoom {
  /** The height of the floor, which is 0 unless the room was imported. */
  readonly floorY: number;
  /** The middle of the largest open floor; null when no floor is known. */
  readonly centre: Vec3 | null;
  readonly surfaces: readonly Readonly<Surface>[];
  /** Doors and windows. */
  readonly openings: readonly Readonly<Opening>[];
  /** The layout that was confirmed for this site, checked against the room as it is now; null if there is none. */
  readonly layout: readonly PlacedItem[] | null;
  /** The point of this name that was placed on the Show screen, with its pose; null if the room has none. */
  point(name: string): NamedPoint | null;
  readonly points: readonly NamedPoint[];
  /** A random lit place that is clear of every entity, or null when the room has none. Further queries are fallbacks. */
  findSpot(...queries: SpotQuery[]): Spot | null;
  /** A place for words to be read: at eye level on a large wall, or else smaller or elsewhere. 0.5 m by default. */
  findSignSpot(radius?: number): Spot | null;
  /** The rule that leaves `findSpot` without a place, in words; null if there is a place. */
  whyNoSpot(query?: SpotQuery): string | null;
  /** The place on the surface at a touch or a shot; null if the disc does not fit there, or is `fragile` or `keep-out`. */
  spotAt(at: Target, radius?: number): Spot | null;
  whatIsAt(at: Target): PointInfo;
  /** The first thing of the real room along a ray. */
  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): RayHit | null;
  hasLineOfSight(from: Target, to: Target): boolean;
  /** The nearest place on the room, at any distance. For a player, it is at their feet. Null in a room with no mesh. */
  nearest(to: Target): Footing | null;
  /** The corners of a short way over the surfaces, from after `from` up to `to`; null if there is no way. */
  findPath(from: Target, to: Target, limits?: WalkLimits): Footing[] | null;
  /** Lays items out afresh, with one entry for each copy. It takes longer than a tick, so call it in `start`. */
  layOut(items: readonly LayoutItem[]): PlacedItem[];
  /** What players have arranged under this name, in this game and in earlier ones. */
  arrangement(name: string): Arrangement;
}

/** Where a game is played. It is plain data, so it can cross to the game's process. */
export interface Venue {
  room: Room;
  rig: Rig | null;
  layout?: SavedLayout | null;
  /** The layout that was confirmed for this game's props. */
  propLayout?: SavedLayout | null;
  arrangements?: SavedArrangement[];
}

/** The running game, as mapping needs to know it. */
export interface Occupants {
  obstacles(): readonly Obstacle[];
  players(): readonly { id: number; head: Vec3 }[];
  random: Random;
  onPlacement?(outcome: PlacementOutcome): void;
  /** Takes a changed arrangement to the site. Without it, nothing is saved. */
  onArranged?(arrangement: SavedArrangement): void;
}

const SIGN_RADIUS_M = 0.5;

export function gameRoom(venue: Venue, occupants: Occupants, space = new FreeSpace(venue.room, venue.rig)): GameRoom {
  const { room, layout, arrangements = [] } = venue;
  const spots = new SpotFinder(space);
  const opened = new Map<string, Arrangement>();
  let confirmed: PlacedItem[] | undefined;
  const reported = (items: PlacedItem[]): PlacedItem[] => reportPlacements(items, occupants);
  const findSpot: GameRoom['findSpot'] = (first = {}, ...fallbacks) => {
    const obstacles = occupants.obstacles();
    let found = spots.search(first, obstacles, occupants.random);
    for (const query of fallbacks) if (!found.spot) found = spots.search(query, obstacles, occupants.random);
    const wanted = [first, ...fallbacks];
    occupants.onPlacement?.({ wanted, required: wanted.some(({ required }) => required), reason: found.reason });
    return found.spot;
  };
  const self: GameRoom = {
    floorY: space.floorY,
    get centre() {
      const { openCentre } = space.grid;
      return openCentre && ([...openCentre] as Vec3);
    },
    surfaces: room.surfaces,
    openings: room.plan.openings,
    get layout() {
      if (layout) confirmed ??= reported(Layout.restore(space, layout).placed);
      return confirmed ?? null;
    },
    point: (name) => pointsOf(room).find((point) => point.name === name) ?? null,
    points: pointsOf(room),
    findSpot,
    findSignSpot: (radius = SIGN_RADIUS_M) => findSpot(...signQueries(room.surfaces, space.floorY, radius)),
    // With chance of its own, so that asking does not change the game.
    whyNoSpot: (query = {}) => spots.search(query, occupants.obstacles(), seededRandom(0)).reason,
    spotAt: (at, radius = DEFAULT_RADIUS_M) => spots.at(pointOf(at), radius),
    whatIsAt(at) {
      const point = pointOf(at);
      const surface = surfaceUnder(room.surfaces, point);
      const has = (test: 'isLit' | 'isSensed' | 'isReachable'): boolean =>
        surface !== null && space.coverage[test](point, surface.normal);
      return {
        ...onSurface(surface),
        tags: tagsAt(room, point),
        lit: has('isLit'),
        sensed: has('isSensed'),
        reachable: has('isReachable'),
      };
    },
    raycast(origin, direction, maxDistance) {
      const hit = length(direction) > 0 ? space.solids.raycast(origin, normalize(direction), maxDistance) : null;
      return hit && { ...hit, ...onSurface(hit.surface) };
    },
    hasLineOfSight: (from, to) => space.hasLineOfSight(pointOf(from), pointOf(to)),
    nearest(to) {
      const walker = space.footingAt(to);
      return walker && footingOf(walker);
    },
    findPath(from, to, limits = {}) {
      const [start, goal] = [space.footingAt(from), space.footingAt(to)];
      const route = start && goal && space.paths.route(start, goal, limits);
      return route?.isComplete ? route.waypoints.map(footingOf) : null;
    },
    layOut: (items) =>
      reported(
        Layout.generate(space, parseLayout({ items }, 'layOut'), Math.floor(2 ** 31 * occupants.random())).placed,
      ),
    arrangement(name) {
      const arrangement =
        opened.get(name) ??
        openArrangement(
          arrangements.find((each) => each.name === name) ?? { name, things: [] },
          (point, radius) => self.spotAt(point, radius),
          (changed) => occupants.onArranged?.(changed),
        );
      opened.set(name, arrangement);
      return arrangement;
    },
  };
  return self;
}

export function reportPlacements(items: PlacedItem[], { onPlacement }: Occupants): PlacedItem[] {
  for (const item of items)
    onPlacement?.({ wanted: item.name, required: item.required, reason: item.valid ? null : item.reason });
  return items;
}

/** Has a room that a game may hold on to answer as another does. What players have arranged in it stays open. */
export function renewRoom(held: GameRoom, fresh: GameRoom): void {
  const { arrangement, ...answers } = Object.getOwnPropertyDescriptors(fresh);
  Object.defineProperties(held, answers);
}

const onSurface = (surface: Surface | null): OnSurface => ({
  surface: surface?.id ?? null,
  label: surface?.label ?? null,
});

function footingOf({ contact: { foot, normal, surface } }: Waypoint): Footing {
  const frame = frameOf({ normal: normal.toArray(), offset: 0 });
  const quaternion = toQuaternion(fromColumns(frame.uAxis, frame.normal, scale(vAxisOf(frame), -1)));
  return { position: foot.toArray(), quaternion, normal: frame.normal, ...onSurface(surface) };
}
