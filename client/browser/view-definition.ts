import type { ColorRepresentation, Group, HemisphereLight, Material, PointLight, Texture, Vector3 } from 'three';
import type { EntityOf, GameDefinition, Kinds, PlayerBody } from '../../shared/game/definition.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import type { SurfaceLabel } from '../../shared/room/room.js';
import type { Silhouettes } from './view/silhouettes.js';
import type { Playing, PlayOptions, Sound } from './view/sound.js';
import type { ViewRoom, ViewSurface } from './view/view-room.js';

/** Plain paint, which ignores lights. */
export interface Paint {
  /** A file in the experience's assets folder, or a three texture. On walls, its bottom edge is at the floor. */
  texture?: string | Texture;
  color?: ColorRepresentation;
  /** The side of one repeat of the texture. 1 m by default. */
  tile?: number;
}

/** What a real surface wears: paint, a texture, a colour, any three material, or null for darkness. Its `uv` is in metres. */
export type SurfaceLook = Paint | Texture | ColorRepresentation | Material | null;

/** Runs for every surface in every frame, so make materials outside it. Undefined leaves the choice to a wider group. */
export type SurfaceChooser<State = object, K extends Kinds = Kinds> = (
  surface: ViewSurface,
  frame: Frame<State, K>,
) => SurfaceLook | undefined;

/** An id wins over a tag, a tag over a label, and a label over `all`. `other` also covers all that is not flat. */
export type SurfaceGroup = `id:${string}` | `tag:${string}` | SurfaceLabel | 'all';

/** The game at the moment being drawn. The same object is used again for the next frame. */
export interface Frame<State = object, K extends Kinds = Kinds> {
  readonly state: Readonly<State>;
  /** Game time in seconds, the same on every projector. Animate by this, or by an age. */
  readonly time: number;
  /** Seconds since this page's last frame, and at most 0.1. */
  readonly dt: number;
  readonly players: readonly PlayerBody[];
  readonly silhouettes: Silhouettes;
  /** Where the picture looks right from: the mean of the players' heads, or a default place. */
  readonly eye: Readonly<Vector3>;
  all<Kind extends keyof K>(kind: Kind): readonly Readonly<EntityOf<K, Kind>>[];
}

/** What every part of a view is given when it is built. Its functions may be kept and called later. */
export interface Tools<State = object> {
  readonly room: ViewRoom;
  /** The game's state when this part was built. */
  readonly state: Readonly<State>;
  /** Plays a sound from where the root is, or from everywhere in `scene`. A loop ends with its root. */
  play(sound: Sound, options?: PlayOptions): Playing;
  /** From 0 to 1, in the same order on every projector. Use it while building, in place of `Math.random`. */
  random(): number;
}

export interface SceneTools<State = object> extends Tools<State> {
  /** The lights that every view starts with. `lamp` hangs among the projectors and casts the shadows. */
  readonly lights: { readonly lamp: PointLight; readonly ambient: HemisphereLight };
}

/** One `game.emit`, for as long as its effect shows. */
export interface Effect<Data = unknown> {
  readonly position: Vec3 | null;
  readonly data: Data;
  /** Seconds since it happened. */
  readonly age: number;
  /** The age at which all under its root is removed. 2 s unless the handler sets it. */
  lifetime: number;
  /** `age` over `lifetime`, from 0 to 1. */
  readonly progress: number;
}

/** What a function without a `return` gives. */
type Nothing = ReturnType<() => void>;

/** Builds what belongs to no entity under `root`, which is the world. It may return a function to run every frame. */
export type SceneView<State = object, K extends Kinds = Kinds> = (
  root: Group,
  tools: SceneTools<State>,
) => ((frame: Frame<State, K>) => void) | undefined | Nothing;

/** Builds an entity's look under `root`, whose +Y points out of the surface. It may return a function to run every frame. */
export type KindView<State, K extends Kinds, Kind extends keyof K> = (
  root: Group,
  tools: Tools<State> & { readonly entity: Readonly<EntityOf<K, Kind>> },
) => ((entity: Readonly<EntityOf<K, Kind>>, frame: Frame<State, K>) => void) | undefined | Nothing;

/**
 * Builds a one-off effect under `root`, which is at the event's position with +Y out of the surface there, if there is
 * one. It may return a function to run every frame.
 */
export type EventView<State = object, K extends Kinds = Kinds> = (
  root: Group,
  // biome-ignore lint/suspicious/noExplicitAny: an event's data is whatever the game sent.
  tools: Tools<State> & { readonly event: Effect<any> },
) => ((event: Effect, frame: Frame<State, K>) => void) | undefined | Nothing;

export interface ViewDefinition<State = object, K extends Kinds = Kinds> {
  /** Looks by group, or one function that chooses for all. Surfaces without a look stay dark. */
  surfaces?: { [Group in SurfaceGroup]?: SurfaceLook | SurfaceChooser<State, K> } | SurfaceChooser<State, K>;
  /** Lights, weather, music, and whatever else is only for show. */
  scene?: SceneView<State, K>;
  /** A kind without a view is drawn as `assets/<kind>.glb`, or else as a labelled placeholder. */
  kinds?: { [Kind in keyof K]?: KindView<State, K, Kind> };
  /** By the name given to `game.emit`. */
  events?: Record<string, EventView<State, K>>;
}

type ViewOf<G extends Pick<GameDefinition, 'state' | 'kinds'>> = ViewDefinition<G['state'], G['kinds']>;

const FIELDS: string[] = ['surfaces', 'scene', 'kinds', 'events'] satisfies (keyof ViewDefinition)[];

/** Declares how a game looks and sounds: `defineView<typeof game>({ … })`. It runs on every projector. */
export function defineView<G extends Pick<GameDefinition, 'state' | 'kinds'>>(view: ViewOf<G>): ViewOf<G> {
  const unknown = Object.keys(view).find((field) => !FIELDS.includes(field));
  if (unknown) throw new Error(`A view has no field "${unknown}". Its fields are ${FIELDS.join(', ')}.`);
  return view;
}
