import { CHECK_SECONDS, type CheckReport, checkInRoom, type RoomCheck, reportOf } from '../../../shared/game/check.js';
import type { GameDefinition, Kinds } from '../../../shared/game/definition.js';
import { sampleVenue } from '../../../shared/game/testing.js';
import { SAMPLE_ROOM_NAMES } from '../../../shared/room/samples.js';
import { EndlessLoopError, withTimeLimit } from './time-limit.js';

export interface CheckOptions {
  /** The names of sample rooms. All of them by default. */
  rooms?: readonly string[];
  /** How long the bots play in each. 90 by default. */
  seconds?: number;
  seed?: number;
  /** How many bots play, adults and children. By default one or two come and go. */
  players?: number;
}

/** What `roomlight check` does, for a designer's own tests. */
export function checkGame<State extends object, K extends Kinds>(
  definition: GameDefinition<State, K>,
  { rooms = SAMPLE_ROOM_NAMES, seconds = CHECK_SECONDS, seed = 1, players }: CheckOptions = {},
): CheckReport {
  const checked: RoomCheck[] = [];
  for (const name of rooms) {
    const result = checkInRoom(definition as unknown as GameDefinition, name, sampleVenue(name), {
      seconds,
      seed,
      players,
      supervise: withTimeLimit,
      explain: (error) => (error instanceof EndlessLoopError ? { code: 'endless-loop' } : {}),
    });
    checked.push(result);
    if (result.problems.some(({ code }) => code === 'endless-loop')) break;
  }
  return reportOf(checked);
}
