import { type Random, seededRandom } from '../math/random.js';
import { length, scale, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import type { Opening, Room, Surface } from '../room/room.js';
import { tagsAt } from '../room/tags.js';
import { type Arrangement, openArrangement, type SavedArrangement } from './arrangement.js';
import { FreeSpace } from './free-space.js';
import { type LayoutItem, parseLayout } from './layout/items.js';
import { Layout, type PlacedItem, type SavedLayout } from './layout/layout.js';
import type { MeshHit } from './solids.js';
import type { Spot, SpotQuery, Target } from './spot-query.js';
import { DEFAULT_RADIUS_M, type Obstacle, pointOf, SpotFinder } from './spots.js';

/** What the room has at a point. The three flags are false away from every surface. */
export interface PointInfo {
  surface: Surface | null;
  tags: string[];
  lit: boolean;
  sensed: boolean;
  reachable: boolean;
}

export type RayHit = MeshHit;

export interface GameRoom {
  readonly surfaces: readonly Surface[];
  /** Doors and windows. */
  readonly openings: readonly Opening[];
  /** The layout that was confirmed for this site, checked against the room as it is now; null if there is none. */
  readonly layout: readonly PlacedItem[] | null;
  /** A random lit place that is clear of every entity, or null when the room has none. */
  findSpot(query?: SpotQuery): Spot | null;
  /** The rule that leaves `findSpot` without a place, in words; null if there is a place. */
  whyNoSpot(query?: SpotQuery): string | null;
  /** The place on the surface at a touch or a shot; null if a disc of this radius does not fit there. */
  spotAt(at: Target, radius?: number): Spot | null;
  whatIsAt(at: Target): PointInfo;
  /** The first thing of the real room along a ray. */
  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): RayHit | null;
  hasLineOfSight(from: Target, to: Target): boolean;
  /** Lays items out afresh, with one entry for each copy. It takes longer than a tick, so call it in `start`. */
  layOut(items: readonly LayoutItem[]): PlacedItem[];
  /** What players have arranged under this name, in this game and in earlier ones. */
  arrangement(name: string): Arrangement;
}

/** Where a game is played. It is plain data, so it can cross to the game's thread. */
export interface Venue {
  room: Room;
  rig: Rig | null;
  layout?: SavedLayout | null;
  arrangements?: SavedArrangement[];
  /** The name of the BroadcastChannel that takes changed arrangements to the site. Without one, nothing is saved. */
  saveChannel?: string;
}

/** The running game, as mapping needs to know it. */
export interface Occupants {
  obstacles(): readonly Obstacle[];
  players(): readonly { id: number; head: Vec3 }[];
  random: Random;
}

// Node and browsers both have it, but the language's own types do not.
declare const BroadcastChannel: new (name: string) => { postMessage(message: unknown): void; close(): void };

/** A touch is measured this near the surface that it is on. */
const ON_SURFACE_M = 0.08;

export function gameRoom({ room, rig, layout, arrangements = [], saveChannel }: Venue, occupants: Occupants): GameRoom {
  const space = new FreeSpace(room, rig);
  const spots = new SpotFinder(space);
  const opened = new Map<string, Arrangement>();
  let confirmed: PlacedItem[] | undefined;
  const spotAt = (at: Target, radius = DEFAULT_RADIUS_M): Spot | null => spots.at(pointOf(at), radius, ON_SURFACE_M);
  const save = (arrangement: SavedArrangement): void => {
    if (!saveChannel) return;
    const channel = new BroadcastChannel(saveChannel);
    channel.postMessage(arrangement);
    channel.close();
  };
  return {
    surfaces: room.surfaces,
    openings: room.plan.openings,
    get layout() {
      if (layout) confirmed ??= Layout.restore(space, layout).placed;
      return confirmed ?? null;
    },
    findSpot: (query = {}) => spots.search(query, occupants.obstacles(), occupants.random).spot,
    // With chance of its own, so that asking does not change the game.
    whyNoSpot: (query = {}) => spots.search(query, occupants.obstacles(), seededRandom(0)).reason,
    spotAt,
    whatIsAt(at) {
      const point = pointOf(at);
      const surface = spots.surfaceAt(point, ON_SURFACE_M);
      const has = (test: 'isLit' | 'isSensed' | 'isReachable'): boolean =>
        surface !== null && space.coverage[test](point, surface.normal);
      return {
        surface,
        tags: tagsAt(room, point),
        lit: has('isLit'),
        sensed: has('isSensed'),
        reachable: has('isReachable'),
      };
    },
    raycast: (origin, direction, maxDistance) =>
      length(direction) > 0 ? space.solids.raycast(origin, scale(direction, 1 / length(direction)), maxDistance) : null,
    hasLineOfSight: (from, to) => space.hasLineOfSight(pointOf(from), pointOf(to)),
    layOut: (items) =>
      Layout.generate(space, parseLayout({ items }, 'layOut'), Math.floor(2 ** 31 * occupants.random())).placed,
    arrangement(name) {
      const arrangement =
        opened.get(name) ??
        openArrangement(arrangements.find((each) => each.name === name) ?? { name, things: [] }, spotAt, save);
      opened.set(name, arrangement);
      return arrangement;
    },
  };
}
