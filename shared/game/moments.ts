import type { Player } from './definition.js';
import type { EntityState } from './entity-state.js';
import type { NumberedEvent } from './events.js';
import { copyOf } from './plain-data.js';
import type { GameRuntime } from './runtime.js';

const LEAST_GAP_SECONDS = 0.5;
/** A game with many entities is sampled less often. */
const ENTITIES_A_SECOND = 200;
const KEY_GAP_SECONDS = 20;
const MOST_KEY_MOMENTS = 100;

/** All that a view is given at one time of a game. */
export interface GameMoment {
  time: number;
  state: object;
  entities: EntityState[];
  events: NumberedEvent[];
  players: readonly Player[];
  /** It is worth drawing, as the first to have some kind or event is. */
  isKey: boolean;
}

/** Picks the moments of a play at which its view is then run. */
export class Moments {
  readonly list: GameMoment[] = [];
  private readonly seen = new Set<string>();
  private dueAt = 0;
  private keyDueAt = 0;
  private keys = 0;

  look(game: GameRuntime, isAfterAction: boolean): void {
    const { time, state, players, events } = game;
    const known = this.seen.size;
    for (const { kind } of game.entities.values()) this.seen.add(`kind ${kind}`);
    for (const { name } of events.list) this.seen.add(`event ${name}`);
    const isKey = (isAfterAction || this.seen.size > known || time >= this.keyDueAt) && this.keys++ < MOST_KEY_MOMENTS;
    if (!isKey && time < this.dueAt) return;
    if (isKey) this.keyDueAt = time + KEY_GAP_SECONDS;
    this.dueAt = time + Math.max(LEAST_GAP_SECONDS, game.entities.size / ENTITIES_A_SECOND);
    const fresh = events.list.filter((event) => event.time >= (this.list.at(-1)?.time ?? 0));
    this.list.push(copyOf({ time, state, entities: game.entityStates(), events: fresh, players, isKey }));
  }
}
