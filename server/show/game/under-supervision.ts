import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { builtPath } from '../../package-paths.js';
import { faultOf } from './source-places.js';
import { dieOf, PULSE } from './supervision.js';

const pulse = new Int32Array(new SharedArrayBuffer(12));

/** Tells the watchdog that the process is about to run a game's code, for at most this long. */
export function allowSeconds(seconds: number, gameTime = 0): void {
  Atomics.store(pulse, PULSE.patience, seconds);
  Atomics.store(pulse, PULSE.gameMs, Math.round(1000 * gameTime));
  Atomics.add(pulse, PULSE.beats, 1);
}

/** The first step of a `SupervisedProcess`. Later messages go to `onMessage`, from the moment that they come. */
export async function startSupervised<Start, Later = never>(
  gameMap: () => string,
  onMessage: (message: Later) => void = () => {},
): Promise<Start> {
  // Deep calls into the room must not crowd the designer's line out of a trace.
  Error.stackTraceLimit = 50;
  process.on('uncaughtException', (error) => dieOf(pulse, { fault: faultOf(error, gameMap()) }));
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // Ctrl-C and a service manager reach every process, and the master ends this one in its own time.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  new Worker(builtPath('server/show/game/watchdog.js'), { workerData: { pulse, master: process.ppid } });
  process.once('message', () => process.on('message', (message) => onMessage(message as Later)));
  const [start] = await once(process, 'message');
  return start;
}
