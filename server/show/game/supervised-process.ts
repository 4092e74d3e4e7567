import { Session } from 'node:inspector';
import { Worker } from 'node:worker_threads';
import { builtPath } from '../../package-paths.js';
import { type Fault, faultOf, firstOwnPlace, GAME_SCRIPT } from './source-places.js';

/** What a supervised worker finds in its `workerData`. */
export interface Supervision<Start> {
  start: Start;
  /** The worker adds to the first number while all is well. The second is its patience: see `allowSeconds`. */
  pulse: Int32Array;
}

export const LONGEST_TICK_SECONDS = 5;
/** Laying a room out takes a while. */
export const LONGEST_START_SECONDS = 15;
const CHECKS_PER_SECOND = 4;
const MOST_HEAP_MB = 1024;
const INSPECTION_TIMEOUT_MS = 15_000;
const STEPS = ['enable', 'pause', 'disable'] as const;

/** Tells the supervisor that the worker is about to run a game's code, for at most this long. */
export function allowSeconds(pulse: Int32Array, seconds: number): void {
  Atomics.store(pulse, 1, seconds);
  Atomics.add(pulse, 0, 1);
}

/** A thread that runs a designer's code. Whatever that does, the thread ends with a fault that names the line. */
export class SupervisedWorker<Start, Incoming, Outgoing = never> {
  private readonly worker: Worker;
  private readonly watchdog: NodeJS.Timeout;
  private isOver = false;

  constructor(
    script: string,
    start: Start,
    private readonly listener: { onMessage(message: Incoming): void; onFault(fault: Fault): void; gameMap(): string },
  ) {
    const pulse = new Int32Array(new SharedArrayBuffer(8));
    this.worker = new Worker(builtPath(script), {
      workerData: { start, pulse } satisfies Supervision<Start>,
      resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
      stdout: true,
    });
    // What a game prints is a log, and must not mix with a command's result.
    this.worker.stdout.on('data', (chunk) => process.stderr.write(chunk));
    this.worker.on('message', (message) => this.isOver || listener.onMessage(message));
    this.worker.on('error', (error) => this.fail(faultOf(error, listener.gameMap())));
    this.worker.on('exit', () => this.fail({ code: 'exception', message: 'The game ended its own thread.' }));
    // Counting checks instead of seconds keeps a pause of the whole process from looking like a loop.
    let [lastBeat, missed] = [0, 0];
    this.watchdog = setInterval(() => {
      const [beat, patience] = [Atomics.load(pulse, 0), Atomics.load(pulse, 1)];
      missed = beat === lastBeat ? missed + 1 : 0;
      lastBeat = beat;
      if (patience > 0 && missed === patience * CHECKS_PER_SECOND)
        void this.failStuck(patience, () => Atomics.load(pulse, 0) === beat);
    }, 1000 / CHECKS_PER_SECOND);
  }

  post(message: Outgoing): void {
    this.worker.postMessage(message);
  }

  async stop(): Promise<void> {
    this.isOver = true;
    clearInterval(this.watchdog);
    await this.worker.terminate();
  }

  private fail(fault: Fault): void {
    if (this.isOver) return;
    void this.stop();
    this.listener.onFault(fault);
  }

  private async failStuck(seconds: number, isStillStuck: () => boolean): Promise<void> {
    const place = firstOwnPlace(this.listener.gameMap(), await whereIs(this.worker));
    const message = `The game was still here after ${seconds} s, so this is probably an endless loop.`;
    if (isStillStuck()) this.fail({ code: 'endless-loop', message, ...place });
  }
}

interface Frame {
  location: { scriptId: string; lineNumber: number; columnNumber: number };
}

/** Interrupts a busy thread with the debugger, and gives its places in the game's script, the innermost first. */
function whereIs({ threadId }: Worker): Promise<[line: number, column: number][]> {
  const session = new Session();
  session.connect();
  const scripts = new Set<string>();
  let places: [number, number][] = [];
  let timer: NodeJS.Timeout;
  return new Promise<[number, number][]>((resolve) => {
    timer = setTimeout(() => resolve(places), INSPECTION_TIMEOUT_MS);
    const ask = (sessionId: string, step: (typeof STEPS)[number]): void => {
      const message = JSON.stringify({ id: STEPS.indexOf(step), method: `Debugger.${step}` });
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message });
    };
    session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
      if (!workerInfo.title.match(`^\\W*[Ww]orker ${threadId}\\b`)) return;
      ask(sessionId, 'enable');
      ask(sessionId, 'pause');
    });
    session.on('NodeWorker.receivedMessageFromWorker', ({ params: { sessionId, message } }) => {
      const { id, method, params } = JSON.parse(message);
      if (method === 'Debugger.scriptParsed' && params.url.endsWith(GAME_SCRIPT)) scripts.add(params.scriptId);
      if (method === 'Debugger.paused') {
        const frames = (params.callFrames as Frame[]).filter(({ location }) => scripts.has(location.scriptId));
        places = frames.map(({ location }) => [location.lineNumber, location.columnNumber]);
        // A thread that is left paused cannot be ended.
        ask(sessionId, 'disable');
      }
      // A session must not be closed from within one of its own events.
      if (STEPS[id] === 'disable') setImmediate(() => resolve(places));
    });
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  }).finally(() => {
    clearTimeout(timer);
    session.disconnect();
  });
}
