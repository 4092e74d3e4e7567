import type { ColorRepresentation, Group, Texture } from 'three';
import type { EntityOf, GameDefinition, Kinds, Player } from '../../shared/game/definition.js';
import type { SurfaceLabel } from '../../shared/room/room.js';

/** Paint on real surfaces. It looks right from everywhere. */
export interface SurfaceLook {
  /** A file in the experience's assets folder, or a three texture. On walls, its bottom edge is at the floor. */
  texture?: string | Texture;
  color?: ColorRepresentation;
  /** The side of one repeat of the texture. 1 m by default. */
  tile?: number;
}

/** The game at the moment being drawn. */
export interface Frame<State = object> {
  readonly state: Readonly<State>;
  /** Game time, the same on every projector. */
  readonly time: number;
  readonly players: readonly Player[];
}

/** What a function without a `return` gives. */
type Nothing = ReturnType<() => void>;

/** Builds an entity's look under `root`, whose +Y points out of the surface. It may return a function to run every frame. */
export type KindView<State, E> = (
  root: Group,
) => ((entity: Readonly<E>, frame: Frame<State>) => void) | undefined | Nothing;

export interface ViewDefinition<State = object, K extends Kinds = Kinds> {
  /** Surfaces without a look stay dark. `other` also covers all that is not flat. */
  surfaces?: Partial<Record<SurfaceLabel, SurfaceLook>>;
  /** A kind without a view is drawn as a placeholder. */
  kinds?: { [Kind in keyof K]?: KindView<State, EntityOf<K, Kind>> };
}

type ViewOf<G extends Pick<GameDefinition, 'state' | 'kinds'>> = ViewDefinition<G['state'], G['kinds']>;

/** Declares how a game looks: `defineView<typeof game>({ … })`. It runs on every projector. */
export function defineView<G extends Pick<GameDefinition, 'state' | 'kinds'>>(view: ViewOf<G>): ViewOf<G> {
  return view;
}
