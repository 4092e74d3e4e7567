import type { GameRoom } from '../mapping/game-room.js';
import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';

/** Each kind of entity, with the data that a new one starts with. */
export type Kinds = Record<string, object>;

export interface Entity<Kind extends string = string, Data = object> {
  readonly id: number;
  readonly kind: Kind;
  position: Vec3;
  quaternion: Quaternion;
  /** How near a hit must land, and how much room it keeps from new spots. */
  radius: number;
  /** Plain data, which the view sees too. */
  data: Data;
  /** Seconds since it was spawned. */
  readonly age: number;
  /** The age at which it is removed, or null to stay. */
  lifetime: number | null;
}

export type EntityOf<K extends Kinds, Kind extends keyof K> = Entity<Kind & string, K[Kind]>;

export interface Hit {
  by: 'touch' | 'stomp' | 'shot';
  position: Vec3;
}

export interface Player {
  id: number;
  head: Vec3;
}

export interface Placement {
  position: Vec3;
  quaternion?: Quaternion;
  radius?: number;
}

export interface SpawnOptions<Data> {
  lifetime?: number;
  data?: Partial<Data>;
}

/** What a game's logic works with. */
export interface Game<State, K extends Kinds> {
  state: State;
  /** Seconds since the game began. */
  readonly time: number;
  /** Seconds per tick. */
  readonly dt: number;
  readonly room: GameRoom;
  readonly players: readonly Player[];
  /** Seeded, so that a game replays. */
  random(): number;
  /** True on the first tick, and then once per interval. */
  every(seconds: number): boolean;
  spawn<Kind extends keyof K>(kind: Kind, at: Placement, options?: SpawnOptions<K[Kind]>): EntityOf<K, Kind>;
  remove(entity: Entity): void;
  all<Kind extends keyof K>(kind: Kind): EntityOf<K, Kind>[];
}

export interface GameDefinition<State = object, K extends Kinds = Kinds> {
  /** Plain data that the game starts with, and that the view sees. */
  state: State;
  kinds: K;
  /** Runs once, before the first tick. */
  start?(game: Game<State, K>): void;
  /** Runs 60 times a second. */
  tick?(game: Game<State, K>): void;
  /** A touch, stomp or shot goes to the nearest entity under it whose kind has a handler. */
  onHit?: { [Kind in keyof K]?: (game: Game<State, K>, entity: EntityOf<K, Kind>, hit: Hit) => void };
}

/** Declares a game's logic, which runs once, on the master. */
export function defineGame<State extends object, K extends Kinds>(
  definition: GameDefinition<State, K>,
): GameDefinition<State, K> {
  return definition;
}
