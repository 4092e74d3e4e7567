import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { checkInRoom } from '../../../shared/game/check.js';
import type { CheckJob, CheckMessage } from './check-experience.js';
import { loadGame } from './load-game.js';
import { faultOf } from './source-places.js';
import { allowSeconds, LONGEST_START_SECONDS, LONGEST_TICK_SECONDS, type Supervision } from './supervised-process.js';

const { start, pulse } = workerData as Supervision<CheckJob>;
const { code, venues, seconds, seed, clock } = start;
// Deep calls into the room must not crowd the designer's line out of a trace.
Error.stackTraceLimit = 50;

allowSeconds(pulse, LONGEST_START_SECONDS);
const definition = await loadGame(code);
for (const { name, venue } of venues) {
  const result = checkInRoom(definition, name, venue, {
    seconds,
    seed,
    supervise(stretch, time) {
      clock[0] = time;
      allowSeconds(pulse, time === 0 ? LONGEST_START_SECONDS : LONGEST_TICK_SECONDS);
      stretch();
    },
    explain: (error) => ({ ...faultOf(error, code.gameMap), code: 'exception' }),
  });
  (parentPort as MessagePort).postMessage(result satisfies CheckMessage);
}
// The supervisor ends the thread.
parentPort?.on('message', () => {});
