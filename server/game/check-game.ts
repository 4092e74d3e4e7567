import { Script } from 'node:vm';
import { CHECK_SECONDS, type CheckReport, checkInRoom, reportOf } from '../../shared/game/check.js';
import type { GameDefinition, Kinds } from '../../shared/game/definition.js';
import { sampleVenue } from '../../shared/game/testing.js';
import { SAMPLE_ROOM_NAMES } from '../../shared/room/samples.js';
import { LONGEST_START_SECONDS } from './supervised-worker.js';

export interface CheckOptions {
  /** The names of sample rooms. All of them by default. */
  rooms?: readonly string[];
  /** How long the bots play in each. 90 by default. */
  seconds?: number;
  seed?: number;
}

/** What `roomlight check` does, for a designer's own tests. */
export function checkGame<State extends object, K extends Kinds>(
  definition: GameDefinition<State, K>,
  { rooms = SAMPLE_ROOM_NAMES, seconds = CHECK_SECONDS, seed = 1 }: CheckOptions = {},
): CheckReport {
  // A script's time limit also ends the functions that it calls.
  const call = new Script('globalThis[Symbol.for("roomlight.stretch")]()');
  const key = Symbol.for('roomlight.stretch');
  const supervise = (stretch: () => void): void => {
    Reflect.set(globalThis, key, stretch);
    try {
      call.runInThisContext({ timeout: 1000 * LONGEST_START_SECONDS, displayErrors: false });
    } finally {
      Reflect.deleteProperty(globalThis, key);
    }
  };
  const checked = [];
  for (const name of rooms) {
    const result = checkInRoom(definition as unknown as GameDefinition, name, sampleVenue(name), {
      seconds,
      seed,
      supervise,
      explain: (error) =>
        (error as NodeJS.ErrnoException | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
          ? { code: 'endless-loop', message: 'The game did not return. `roomlight check` gives the line.' }
          : {},
    });
    checked.push(result);
    if (result.problems.some(({ code }) => code === 'endless-loop')) break;
  }
  return reportOf(checked);
}
