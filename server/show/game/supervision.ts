import { writeSync } from 'node:fs';
import type { Fault } from './source-places.js';

// What a game's process, its watchdog and the master agree on.

export const LONGEST_TICK_SECONDS = 5;
/** Laying a room out takes a while. */
export const LONGEST_START_SECONDS = 15;
/** Of real memory, beyond what the process needs before the game is loaded. */
export const MOST_MEMORY_MB = 1024;
/** A pipe of its own, because the watchdog's thread has no channel to the master. */
export const LAST_WORDS_FD = 3;

/** Places in a shared array. The game adds to `beats` while all is well, and may then be silent for `patience` seconds. */
export const PULSE = { beats: 0, patience: 1, gameMs: 2 };

export interface LastWords {
  fault: Fault;
  /** In the game's script, the innermost first. */
  places?: [line: number, column: number][];
  time: number;
}

/** Tells the master why, and ends the process from any of its threads. */
export function dieOf(pulse: Int32Array, words: Omit<LastWords, 'time'>): void {
  try {
    writeSync(LAST_WORDS_FD, `${JSON.stringify({ ...words, time: Atomics.load(pulse, PULSE.gameMs) / 1000 })}\n`);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}
