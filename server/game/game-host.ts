import { Worker } from 'node:worker_threads';
import { messageOf } from '../../shared/errors.js';
import type { Hit, Player } from '../../shared/game/definition.js';
import type { GameSetting } from '../../shared/game/runtime.js';
import type { Delta } from '../../shared/game/state.js';
import type { Feed } from '../../shared/protocol/feed.js';
import { builtPath } from '../package-paths.js';
import type { Experience } from './experience.js';

export interface GameStart {
  experience: Pick<Experience, 'name' | 'gameCode'>;
  setting: GameSetting;
}

/** A hit's `time` is when the sensor saw it. */
export type GameInput = { type: 'players'; players: Player[] } | { type: 'hit'; hit: Hit; time: number };

export interface GameUpdate {
  ticks: number;
  delta: Delta | null;
}

/** One run of a game on its own thread, published to a feed. */
export class GameHost {
  ticks = 0;
  /** Settles with the first tick. */
  readonly started: Promise<void>;
  private readonly worker: Worker;

  constructor({ name, gameCode }: Experience, setting: GameSetting, feed: Feed, onCrash: (reason: string) => void) {
    this.worker = new Worker(builtPath('server/game/game-worker.js'), {
      workerData: { experience: { name, gameCode }, setting } satisfies GameStart,
    });
    this.worker.on('message', ({ ticks, delta }: GameUpdate) => {
      this.ticks = ticks;
      if (!delta) return;
      const { revision, epoch, state, changed } = delta;
      feed.apply(
        revision === 1
          ? { type: 'snapshot', revision, epoch, state: state ?? {}, entities: changed }
          : { type: 'delta', ...delta },
      );
    });
    this.started = new Promise((resolve) => this.worker.once('message', () => resolve()).once('exit', () => resolve()));
    this.worker.on('error', (error) => onCrash(`${name} stopped: ${messageOf(error)}`));
  }

  input(input: GameInput): void {
    this.worker.postMessage(input);
  }

  async stop(): Promise<void> {
    this.worker.removeAllListeners('message');
    await this.worker.terminate();
  }
}
