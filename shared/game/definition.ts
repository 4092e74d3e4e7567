import type { GameRoom } from '../mapping/game-room.js';
import type { LayoutItem } from '../mapping/layout/items.js';
import type { PlacedItem } from '../mapping/layout/layout.js';
import type { Target } from '../mapping/spot-query.js';
import type { WalkLimits } from '../mapping/terrain/terrain.js';
import type { Quaternion } from '../math/rotation.js';
import type { Vec2, Vec3 } from '../math/vec3.js';
import type { Controller } from './controller.js';
import type { Action, Introduction, Settings, SettingValues } from './controls.js';

/** Each kind of entity, with the data that a new one starts with. */
export type Kinds = Record<string, object>;

export interface Entity<Kind extends string = string, Data = object> {
  readonly id: number;
  readonly kind: Kind;
  position: Vec3;
  /** Its own +Y is its up, which points out of the surface that it is on, and +Z is its front. */
  quaternion: Quaternion;
  /** In m/s. Physics reads and writes it, and walking writes it. It moves no other entity. */
  velocity: Vec3;
  /** How near a hit must land, and how much room it keeps from new spots and from its limits when it walks. */
  radius: number;
  /** Plain data, which the view sees too. */
  data: Data;
  /** Seconds since it was spawned. */
  readonly age: number;
  /** The age at which it is removed, or null to stay. */
  lifetime: number | null;
}

export type EntityOf<K extends Kinds, Kind extends keyof K> = Entity<Kind & string, K[Kind]>;

/** A game that asks for balls gets `Hit<'ball'>`. */
export interface Hit<Asked extends 'ball' = never> {
  /** Any foot that lands on the floor is a stomp; `speed` tells a stamp from a step. */
  by: 'touch' | 'stomp' | 'shot' | Asked;
  position: Vec3;
  /** The id of the player who most likely did it, or null when none is tracked there. */
  player?: number | null;
  /** The id of the room's surface under it, or null off the flat ones. */
  surface?: string | null;
  /** In m/s, at which a hand, a foot or a ball landed. */
  speed?: number;
}

/** One step in the life of a hand or a foot on a surface. */
export interface Touch extends Hit {
  /** The same from down to up. */
  id: number;
  phase: 'down' | 'move' | 'up';
  by: 'touch' | 'stomp';
  /** Out of the surface. */
  normal: Vec3;
  /** In m/s: of landing when down, and of sliding when it moves. */
  speed: number;
}

export interface Player {
  id: number;
  head: Vec3;
  /** Of the head, in m/s. */
  velocity?: Vec3;
  /** On the floor, under the body. */
  position?: Vec3;
  /** At most two. A foot that no sensor sees is left out. */
  feet?: Foot[];
}

export interface Foot {
  /** The middle of its sole. */
  position: Vec3;
  isDown: boolean;
}

/** A player as games and views are given one. */
export interface PlayerBody extends Player {
  position: Vec3;
  feet: Foot[];
}

/** Where a player's body meets an entity. */
export interface BodyContact {
  position: Vec3;
  /** Of that part of the body, in m/s. */
  velocity: Vec3;
  /** The nearest player's id, or null when none is tracked. */
  player: number | null;
}

/** How a kind behaves under physics. It is a ball of the entity's radius, centred on its position, unless it has a `size`. */
export interface PhysicalBody {
  /** A box's width, height and depth. */
  size?: Vec3;
  /** In kg; 0.3 unless given. */
  mass?: number;
  /** 0.8 unless given. */
  friction?: number;
  /** From 0 to 1; 0.3 unless given. */
  bounce?: number;
  /** The share of its speed that it loses in a second; 0.3 unless given. */
  drag?: number;
  /** 1 falls as usual, and 0 floats. */
  gravity?: number;
  /** `to-surface` makes the nearest surface its ground, so that it rolls along walls. `down` unless given. */
  falls?: 'down' | 'to-surface';
}

/** Where an entity under physics has run into something. */
export interface Impact {
  position: Vec3;
  /** Out of what it ran into. */
  normal: Vec3;
  /** In m/s, along the normal. */
  speed: number;
  /** The other entity, or null for the room. */
  other: Entity | null;
  /** The id of the room's surface there, or null. */
  surface: string | null;
}

/** A volume that notices players, each taken as a column 0.3 m wide from the floor up to the head. */
export interface Trigger<G, E> {
  /** A box's width, height and depth, centred on the entity and turned with it. Without one, it is the entity's ball. */
  size?: Vec3 | ((entity: E) => Vec3);
  onEnter?(game: G, entity: E, player: PlayerBody): void;
  /** Also runs when the player is no longer tracked. */
  onLeave?(game: G, entity: E, player: PlayerBody): void;
}

export interface WalkOptions extends WalkLimits {
  /** In m/s; 0.5 unless given. */
  speed?: number;
  /** How far it keeps from its limits; its own radius unless given. */
  radius?: number;
}

/** `blocked` is as near as it can get. */
export type Progress = 'walking' | 'arrived' | 'blocked';

export interface Placement {
  position: Vec3;
  quaternion?: Quaternion;
  radius?: number;
}

export interface SpawnOptions<Data> {
  lifetime?: number;
  velocity?: Vec3;
  data?: Partial<Data>;
}

/** What a game's logic works with. */
export interface Game<State, K extends Kinds, S extends Settings = Record<never, never>, Saved = object> {
  state: State;
  /** As staff have set them. */
  readonly settings: SettingValues<S>;
  /** Plain data that outlasts restarts and updates, of up to 256 kB. Views do not see it. */
  saved: Saved;
  /** Seconds since the game began. */
  readonly time: number;
  /** Seconds per tick. */
  readonly dt: number;
  readonly room: GameRoom;
  /** Each copy of the game's props, where the installer has confirmed it, or else where it has been laid out. */
  readonly props: readonly PlacedItem[];
  /** Lays out anew the props that have no confirmed place. It takes longer than a tick, so call it between rounds. */
  shuffleProps(): void;
  readonly players: readonly PlayerBody[];
  /** The hands and feet that are down now. */
  readonly touches: readonly Touch[];
  readonly controllers: readonly Controller[];
  /** Seeded, so that a game replays. */
  random(): number;
  /** True on the first tick, and then once per interval. */
  every(seconds: number): boolean;
  spawn<Kind extends keyof K>(kind: Kind, at: Placement, options?: SpawnOptions<K[Kind]>): EntityOf<K, Kind>;
  remove(entity: Entity): void;
  /** Fixes an entity to the body that it touches, until it is released or the body is gone. False if it touches none. */
  stick(entity: Entity): boolean;
  release(entity: Entity): void;
  all<Kind extends keyof K>(kind: Kind): EntityOf<K, Kind>[];
  /** The entity with this id, or null once it is gone. Keep ids in data, not entities. */
  get<Kind extends keyof K>(kind: Kind, id: number): EntityOf<K, Kind> | null;
  /** The other entity of a kind that is nearest, in a straight line; null if there is none within `maxDistance`. */
  nearest<Kind extends keyof K>(kind: Kind, to: Target, maxDistance?: number): EntityOf<K, Kind> | null;
  /** The entities of a kind whose balls overlap this one's. */
  touching<Kind extends keyof K>(kind: Kind, entity: Entity): EntityOf<K, Kind>[];
  /** Who is in an entity's trigger volume. */
  playersIn(entity: Entity): readonly PlayerBody[];
  /**
   * Takes one tick's step straight ahead over floor, walls and furniture, upright to the surface. A negative speed backs
   * up. False if the rim of the scan stopped it, or a limit that any of its radius would cross.
   */
  walk(entity: Entity, options?: WalkOptions): boolean;
  /** Takes one tick's step along a short way to a target, which may move. */
  walkTo(entity: Entity, target: Target, options?: WalkOptions): Progress;
  /** Takes one tick's step where a stick points, as the players see it, and slides along its limits. False while it does. */
  steer(entity: Entity, stick: Vec2, options?: WalkOptions): boolean;
  /** Turns an entity on its surface, to the left for a positive angle. */
  turn(entity: Entity, radians: number): void;
  /** Turns an entity on its surface towards a target, at once or by radians a second. Returns the angle that is left. */
  face(entity: Entity, target: Target, turnRate?: number): number;
  /** Tells every view, once, that something happened: for a sound or an effect. `data` is plain data. */
  emit(name: string, position?: Vec3 | null, data?: unknown): void;
}

export interface GameDefinition<
  State = object,
  K extends Kinds = Kinds,
  Asked extends 'ball' = never,
  S extends Settings = Record<never, never>,
  Saved = object,
> extends Introduction {
  /** Plain data that the game starts with, and that the view sees. */
  state: State;
  kinds: K;
  /** What it takes besides touches, stomps and shots. With `ball`, thrown balls reach `onHit` and `onBall`. */
  inputs?: 'ball'[];
  /** Boxes that need a place in the room, read as `game.props`. The console's Layout lets an installer move them. */
  props?: readonly LayoutItem[] | ((room: GameRoom) => readonly LayoutItem[]);
  /** What staff and cues can set, read as `game.settings`. It is kept with the site. */
  settings?: S;
  /** What `game.saved` holds at a site until the game changes it. */
  saved?: Saved;
  /** Buttons for staff, and cues. */
  actions?: Record<string, Action<Game<State, K, S, Saved>>>;
  /** Runs when a setting has changed while the game plays. */
  onSetting?(game: Game<State, K, S, Saved>, name: keyof S & string): void;
  /** Runs once, before the first tick. */
  start?(game: Game<State, K, S, Saved>): void;
  /** Runs 60 times a second. */
  tick?(game: Game<State, K, S, Saved>): void;
  /** A touch, stomp, shot or ball goes to the nearest entity under it whose kind has a handler. */
  onHit?: { [Kind in keyof K]?: (game: Game<State, K, S, Saved>, entity: EntityOf<K, Kind>, hit: Hit<Asked>) => void };
  /** Every landing, slide and lifting of a hand or foot, on an entity or not. */
  onTouch?(game: Game<State, K, S, Saved>, touch: Touch): void;
  /** Every shot, on an entity or not. */
  onShot?(game: Game<State, K, S, Saved>, shot: Hit): void;
  /** Every thrown ball that meets the room, on an entity or not. */
  onBall?(game: Game<State, K, S, Saved>, ball: Hit<'ball'>): void;
  /** Runs when any part of a player's body comes within an entity's radius. */
  onBody?: {
    [Kind in keyof K]?: (game: Game<State, K, S, Saved>, entity: EntityOf<K, Kind>, contact: BodyContact) => void;
  };
  /** The kinds that fall, roll and bounce in the room, and that players push and drag. */
  physics?: { [Kind in keyof K]?: PhysicalBody };
  /** Runs when an entity under physics runs into the room or into another such entity. */
  onImpact?: {
    [Kind in keyof K]?: (game: Game<State, K, S, Saved>, entity: EntityOf<K, Kind>, impact: Impact) => void;
  };
  /** The kinds that notice players coming and going. */
  triggers?: { [Kind in keyof K]?: Trigger<Game<State, K, S, Saved>, EntityOf<K, Kind>> };
}
