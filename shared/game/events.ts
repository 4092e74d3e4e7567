import type { Vec3 } from '../math/vec3.js';

/** Something that happened once, for a view to answer with a sound or an effect. */
export interface GameEvent<Data = unknown> {
  name: string;
  /** In game time. */
  time: number;
  position: Vec3 | null;
  data: Data;
}

/** Numbers rise through one run of a game, from 1. */
export interface NumberedEvent extends GameEvent {
  number: number;
}

/** A later sound or effect would only confuse. */
export const EVENT_LIFE_SECONDS = 5;
const MOST_RECENT_EVENTS = 2048;

/** The events of the last few seconds, oldest first. */
export class RecentEvents {
  list: NumberedEvent[] = [];

  get lastNumber(): number {
    return this.list.at(-1)?.number ?? 0;
  }

  add(event: NumberedEvent): void {
    const { list } = this;
    list.push(event);
    while (list.length > MOST_RECENT_EVENTS || event.time - list[0].time > EVENT_LIFE_SECONDS) list.shift();
  }

  after(number: number): NumberedEvent[] {
    let first = this.list.length;
    while (first > 0 && this.list[first - 1].number > number) first--;
    return this.list.slice(first);
  }
}
