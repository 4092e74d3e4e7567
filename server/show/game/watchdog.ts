// A thread in a game's process, which ends that process when the game hangs, leaks or has lost its master.
import { Session } from 'node:inspector';
import { workerData } from 'node:worker_threads';
import { type Fault, GAME_SCRIPT } from './source-places.js';
import { dieOf, MOST_MEMORY_MB, PULSE } from './supervision.js';

const CHECKS_PER_SECOND = 10;
const INSPECTION_TIMEOUT_MS = 3000;

const { pulse, master } = workerData as { pulse: Int32Array; master: number };
const mostBytes = process.memoryUsage.rss() + MOST_MEMORY_MB * 2 ** 20;

/** Interrupts the game with the debugger, to name the line that it is at. */
function dieWhereItIs(fault: Fault): void {
  setTimeout(() => dieOf(pulse, { fault }), INSPECTION_TIMEOUT_MS);
  const session = new Session();
  const scripts = new Set<string>();
  session.connectToMainThread();
  session.on('Debugger.scriptParsed', ({ params }) => params.url.endsWith(GAME_SCRIPT) && scripts.add(params.scriptId));
  session.on('Debugger.paused', ({ params }) => {
    const own = params.callFrames.map(({ location }) => location).filter(({ scriptId }) => scripts.has(scriptId));
    dieOf(pulse, { fault, places: own.map(({ lineNumber, columnNumber = 0 }) => [lineNumber, columnNumber]) });
  });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
}

// Counting checks instead of seconds keeps a pause of the whole process from looking like a loop.
let [lastBeats, missed] = [0, 0];
setInterval(() => {
  if (process.ppid !== master) process.kill(process.pid, 'SIGKILL');
  if (process.memoryUsage.rss() > mostBytes) {
    const message = `The game took more than ${MOST_MEMORY_MB} MB of memory, so it probably keeps something that only grows.`;
    dieOf(pulse, { fault: { code: 'exception', message } });
  }
  const [beats, patience] = [Atomics.load(pulse, PULSE.beats), Atomics.load(pulse, PULSE.patience)];
  missed = beats === lastBeats ? missed + 1 : 0;
  lastBeats = beats;
  if (patience > 0 && missed === patience * CHECKS_PER_SECOND)
    dieWhereItIs({
      code: 'endless-loop',
      message: `The game was still here after ${patience} s, so this is probably an endless loop.`,
    });
}, 1000 / CHECKS_PER_SECOND);
