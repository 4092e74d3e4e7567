import type { Random } from '../math/random.js';
import type { Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { Coverage } from '../room/coverage.js';
import type { Room, Surface } from '../room/room.js';
import { type Obstacle, type Spot, SpotFinder, type SpotQuery } from './spots.js';

export interface GameRoom {
  readonly surfaces: readonly Surface[];
  /** A random lit place that is clear of every entity, or null when the room has none. */
  findSpot(query?: SpotQuery): Spot | null;
}

/** Where a game is played. It is plain data, so it can cross to the game's thread. */
export interface Venue {
  room: Room;
  rig: Rig | null;
}

/** The running game, as mapping needs to know it. */
export interface Occupants {
  obstacles(): readonly Obstacle[];
  players(): readonly { id: number; head: Vec3 }[];
  random: Random;
}

export function gameRoom({ room, rig }: Venue, occupants: Occupants): GameRoom {
  const spots = new SpotFinder(room, new Coverage(room, rig));
  return {
    surfaces: room.surfaces,
    findSpot: (query = {}) => spots.find(query, occupants.obstacles(), occupants.random),
  };
}
