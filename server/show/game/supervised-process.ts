import { type ChildProcess, fork } from 'node:child_process';
import { builtPath } from '../../package-paths.js';
import { type Fault, firstOwnPlace } from './source-places.js';
import { LAST_WORDS_FD, type LastWords, MOST_MEMORY_MB } from './supervision.js';

/** Under the cap on all memory, so that garbage is collected before it counts as a leak. */
const MOST_HEAP_MB = 0.875 * MOST_MEMORY_MB;

export interface ProcessListener<Incoming> {
  onMessage(message: Incoming): void;
  /** `time` is the game's, as far as it is known. */
  onFault(fault: Fault, time: number): void;
  gameMap(): string;
}

/** A process that runs a designer's code. Whatever that does, the process ends with a fault that says why. */
export class SupervisedProcess<Start, Incoming, Outgoing = never> {
  private readonly child: ChildProcess;
  private readonly ended: Promise<unknown>;
  private isOver = false;

  constructor(script: string, start: Start, listener: ProcessListener<Incoming>) {
    this.child = fork(builtPath(script), {
      serialization: 'advanced',
      execArgv: [`--max-old-space-size=${MOST_HEAP_MB}`],
      // What a game prints is a log, and must not mix with a command's result.
      stdio: ['ignore', 2, 2, 'pipe', 'ipc'],
    });
    let said = '';
    const say = (words: string): void => {
      said ||= words;
    };
    const chunks: Buffer[] = [];
    this.child.stdio?.[LAST_WORDS_FD]?.on('data', (chunk) => chunks.push(chunk)).on('error', () => {});
    this.child.on('message', (message) => this.isOver || listener.onMessage(message as Incoming));
    this.child.on('error', ({ message }) => say(`The game's process could not run: ${message}`));
    this.ended = new Promise((resolve) => this.child.on('close', resolve)).then(() => {
      if (this.isOver) return;
      this.isOver = true;
      const [line, rest] = Buffer.concat(chunks).toString().split('\n');
      if (rest === undefined) return listener.onFault({ code: 'exception', message: said || this.howItEnded() }, 0);
      const { fault, places = [], time }: LastWords = JSON.parse(line);
      listener.onFault({ ...firstOwnPlace(listener.gameMap(), places), ...fault }, time);
    });
    this.send(start);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  post(message: Outgoing): void {
    this.send(message);
  }

  async stop(): Promise<void> {
    this.isOver = true;
    this.child.kill('SIGKILL');
    await this.ended;
  }

  /** A message that comes too late is no news, since the process's end is reported. */
  private send(message: unknown): void {
    if (this.child.connected) this.child.send(message as object, () => {});
  }

  private howItEnded(): string {
    const { signalCode } = this.child;
    if (!signalCode) return 'The game ended its own process.';
    return `The game's process was ended by ${signalCode}, which usually means that it ran out of memory. It may use ${MOST_MEMORY_MB} MB.`;
  }
}
