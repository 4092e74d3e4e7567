import { boxRoom } from '../room/box-room.js';
import type { Game, GameDefinition, Hit, Kinds } from './definition.js';
import { GameRuntime, TICKS_PER_SECOND } from './runtime.js';

export interface TestOptions {
  seed?: number;
}

export interface TestGame<State, K extends Kinds> {
  readonly game: Game<State, K>;
  /** Runs the game for this long, without waiting. */
  advance(seconds: number): void;
  /** Returns whether it hit an entity. */
  hit(hit: Hit): boolean;
}

/** Runs a game in an empty, fully lit room, for a designer's own tests. */
export function testGame<State extends object, K extends Kinds>(
  definition: GameDefinition<State, K>,
  { seed = 1 }: TestOptions = {},
): TestGame<State, K> {
  const game = new GameRuntime(definition, { room: boxRoom([5, 2.5, 4]), rig: null, seed });
  return {
    game,
    advance(seconds) {
      for (let tick = 0; tick < Math.round(seconds * TICKS_PER_SECOND); tick++) game.step();
    },
    hit: (hit) => game.hit(hit),
  };
}
