import { randomUUID } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../shared/errors.js';
import type { ControllerReading } from '../../shared/game/controller.js';
import type { Hit, Player, Touch } from '../../shared/game/definition.js';
import type { GameSetting } from '../../shared/game/runtime.js';
import type { Delta } from '../../shared/game/state.js';
import type { Feed } from '../../shared/protocol/feed.js';
import { builtPath } from '../package-paths.js';
import type { Experience } from './experience.js';

export interface GameStart {
  experience: Pick<Experience, 'name' | 'gameCode'>;
  setting: GameSetting;
}

/** `time` is when the sensor saw it. */
export type GameInput =
  | { type: 'players'; players: Player[] }
  | { type: 'shot'; shot: Hit; time: number }
  | { type: 'touch'; touch: Touch; time: number }
  | { type: 'particles'; sensor: string; particles: Float32Array }
  | { type: 'controller'; id: number; reading: ControllerReading | null };

export interface GameUpdate {
  ticks: number;
  wantsParticles: boolean;
  delta: Delta | null;
}

/** One run of a game on its own thread, published to a feed. */
export class GameHost {
  ticks = 0;
  wantsParticles = false;
  /** Settles with the first tick. */
  readonly started: Promise<void>;
  private readonly worker: Worker;

  constructor({ name, gameCode }: Experience, setting: GameSetting, feed: Feed, onCrash: (reason: string) => void) {
    this.worker = new Worker(builtPath('server/game/game-worker.js'), {
      workerData: { experience: { name, gameCode }, setting } satisfies GameStart,
    });
    this.worker.on('message', ({ ticks, wantsParticles, delta }: GameUpdate) => {
      this.ticks = ticks;
      this.wantsParticles = wantsParticles;
      if (!delta) return;
      const { revision, epoch, state, changed } = delta;
      feed.apply(
        revision === 1
          ? { type: 'snapshot', revision, epoch, run: randomUUID(), state: state ?? {}, entities: changed }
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
