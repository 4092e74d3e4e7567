import { Script } from 'node:vm';
import { LONGEST_START_SECONDS } from './supervision.js';

const KEY = 'roomlight.stretch';
const call = new Script(`globalThis[Symbol.for('${KEY}')]()`);

export class EndlessLoopError extends Error {}

/** Runs a stretch of a game in this thread, and ends it if it does not return. */
export function withTimeLimit<T>(stretch: () => T): T {
  Reflect.set(globalThis, Symbol.for(KEY), stretch);
  try {
    // A script's time limit also ends the functions that it calls.
    return call.runInThisContext({ timeout: 1000 * LONGEST_START_SECONDS, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new EndlessLoopError('The game is probably in an endless loop. "roomlight check" gives the line.');
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(KEY));
  }
}
