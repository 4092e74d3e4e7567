import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';
import type { Orientation, SurfaceLabel } from '../room/room.js';

/** A point, an entity or a spot, or a player. Distances to a player are to the line from their head down to the floor. */
export type Target = Vec3 | { readonly position: Vec3 } | { readonly head: Vec3 };

export interface SpotQuery {
  /** The labels of the surfaces to choose from. Any by default. */
  on?: SurfaceLabel | readonly SurfaceLabel[];
  orientation?: Orientation;
  /** A disc of this radius must be flat, lit and free. 0.1 m by default. */
  radius?: number;
  /** The lowest and highest place above the floor. */
  height?: readonly [min: number, max: number];
  /** Within a tag of this name. No spot is in one named `fragile` or `keep-out` unless it is asked for here. */
  tag?: string;
  /** Whether a player must be able to touch it where a sensor sees the touch. */
  reachable?: boolean;
  /** False also allows places that no projector lights. */
  lit?: boolean;
  /** False also allows places that an entity has taken. */
  free?: boolean;
  /** Within `maxDistance` of this. */
  near?: Target;
  /** 1.5 m by default. */
  maxDistance?: number;
  /** At least `minDistance` from each of these. */
  awayFrom?: Target | readonly Target[];
  /** 1.5 m by default. */
  minDistance?: number;
  /** With nothing of the room between the spot and this point, or this player's head. */
  inViewOf?: Target;
  /** `reachable`, and by this player without taking a step. */
  withinReachOf?: { readonly head: Vec3 };
  /** The game cannot be played without this place, so `roomlight check` fails when there is none. */
  required?: boolean;
  /** A sentence for `roomlight check` to say when there is no such place, such as what the game needs of a room. */
  ifNone?: string;
  /** The highest-scoring of 16 random spots wins. A score of -Infinity refuses a spot. */
  score?(spot: Spot): number;
}

/** A place on a surface. */
export interface Spot {
  position: Vec3;
  /** Turns +Y onto the surface's normal. On a wall, +X is to the right and -Z is up. */
  quaternion: Quaternion;
  normal: Vec3;
  radius: number;
  /** The surface's id. */
  surface: string;
}
