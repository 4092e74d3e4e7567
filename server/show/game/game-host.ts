import { randomUUID } from 'node:crypto';
import { systemClock as clock } from '../../../shared/devices/clock.js';
import type { Kept } from '../../../shared/game/controls.js';
import type { GameInput } from '../../../shared/game/input.js';
import { type GameSoFar, TICKS_PER_SECOND } from '../../../shared/game/runtime.js';
import type { Delta } from '../../../shared/game/state.js';
import type { SavedArrangement } from '../../../shared/mapping/arrangement.js';
import type { Venue } from '../../../shared/mapping/game-room.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import type { GameMemory } from './game-memory.js';
import { type GameCode, gameCodeOf } from './load-game.js';
import type { Fault } from './source-places.js';
import { SupervisedProcess } from './supervised-process.js';

export interface GameStart {
  code: GameCode;
  venue: Venue;
  seed: number;
  resumed?: GameSoFar;
  kept?: Kept;
  /** Whether a designer is looking at its state. */
  isInspected?: boolean;
}

/** What a running game tells of itself. */
export type GameFacts = Parameters<GameMemory['learn']>[0];

/** What staff ask of a game. The settings come first. */
export interface ControlChange {
  settings?: Kept['settings'];
  action?: string;
}

export type GameCommand =
  /** `time` is when the sensor saw it. */
  | { type: 'input'; input: GameInput; time: number }
  | { type: 'pause'; isPaused: boolean }
  /** One tick of a paused game. */
  | { type: 'step' }
  | { type: 'follow'; room: Omit<Room, 'mesh'>; rig: Rig | null }
  | ({ type: 'control' } & ControlChange)
  /** What the run before has saved since this one was started. */
  | { type: 'saved'; saved: object }
  | { type: 'reload'; code: GameCode };

export type GameReport =
  | { type: 'update'; ticks: number; wantsParticles: boolean; delta: Delta | null }
  /** The game threw, and waits for a reload. */
  | { type: 'fault'; fault: Fault }
  | { type: 'arranged'; arrangement: SavedArrangement }
  | { type: 'facts'; facts: GameFacts }
  | { type: 'saved'; saved: object }
  | { type: 'controlled' }
  | { type: 'reloaded' };

export interface GameListener {
  /** It is about to publish its first tick. */
  onReady(): void;
  onFault(fault: Fault): void;
  onArranged?(arrangement: SavedArrangement): void;
  onFacts(facts: GameFacts): void;
  onSaved(saved: object): void;
}

/** One run of a game in its own process, published to a feed. */
export class GameHost {
  ticks = 0;
  wantsParticles = false;
  /** False once its process has ended, after which it cannot be reloaded. */
  isAlive = true;
  /** Whether the feed holds this game. */
  hasPublished = false;
  /** Settles with the first tick, or the fault that prevents it. */
  readonly started: Promise<void>;
  /** What it carried on from, if anything. */
  readonly resumed: GameSoFar | undefined;
  private readonly child: SupervisedProcess<GameStart, GameReport, GameCommand>;
  private gameMap: string;
  /** The start and the reloads that are under way, oldest first. */
  private readonly waiting: (() => void)[] = [];
  /** The changes of controls that are under way, oldest first. */
  private readonly controlling: ((wasTaken: boolean) => void)[] = [];

  constructor(
    start: GameStart,
    private readonly feed: Feed,
    private readonly listener: GameListener,
  ) {
    this.resumed = start.resumed;
    this.gameMap = start.code.gameMap;
    this.started = new Promise((resolve) => this.waiting.push(resolve));
    this.child = new SupervisedProcess(
      'server/show/game/game-process.js',
      { ...start, code: gameCodeOf(start.code) },
      {
        gameMap: () => this.gameMap,
        onMessage: (report) => this.receive(report),
        onFault: (fault) => {
          this.isAlive = false;
          if (this.hasPublished)
            feed.apply({ type: 'snapshot', ...feed.game.snapshot(), pausedAt: this.ticks / TICKS_PER_SECOND });
          listener.onFault(fault);
          void this.stop();
        },
      },
    );
  }

  input(input: GameInput, time = clock.now()): void {
    this.child.post({ type: 'input', input, time });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  follow({ surfaces, plan, tags }: Room, rig: Rig | null): void {
    this.child.post({ type: 'follow', room: { surfaces, plan, tags }, rig });
  }

  setPaused(isPaused: boolean): void {
    this.child.post({ type: 'pause', isPaused });
  }

  step(): void {
    this.child.post({ type: 'step' });
  }

  /** Settles when the game has taken it, or with false if the game has stopped. */
  control(change: ControlChange): Promise<boolean> {
    if (!this.isAlive) return Promise.resolve(false);
    this.child.post({ type: 'control', ...change });
    return new Promise((resolve) => this.controlling.push(resolve));
  }

  replaceSaved(saved: object): void {
    this.child.post({ type: 'saved', saved });
  }

  /** Swaps the game's rules and keeps its state. */
  reload(code: GameCode): Promise<void> {
    this.gameMap = code.gameMap;
    this.child.post({ type: 'reload', code: gameCodeOf(code) });
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  async stop(): Promise<void> {
    this.isAlive = false;
    for (const resolve of this.waiting.splice(0)) resolve();
    for (const resolve of this.controlling.splice(0)) resolve(false);
    await this.child.stop();
  }

  private receive(report: GameReport): void {
    if (report.type === 'fault') this.listener.onFault(report.fault);
    else if (report.type === 'arranged') this.listener.onArranged?.(report.arrangement);
    else if (report.type === 'facts') this.listener.onFacts(report.facts);
    else if (report.type === 'saved') this.listener.onSaved(report.saved);
    else if (report.type === 'controlled') this.controlling.shift()?.(true);
    else if (report.type === 'reloaded') this.waiting.shift()?.();
    else {
      const { ticks, wantsParticles, delta } = report;
      this.ticks = ticks;
      this.wantsParticles = wantsParticles;
      if (delta) this.publish(delta);
    }
  }

  private publish(delta: Delta): void {
    if (this.hasPublished) return void this.feed.apply({ type: 'delta', ...delta });
    this.listener.onReady();
    const { revision, epoch, pausedAt, state, spawned = [] } = delta;
    this.feed.apply({
      type: 'snapshot',
      revision,
      epoch,
      pausedAt,
      run: randomUUID(),
      state: state ?? {},
      entities: spawned,
    });
    this.hasPublished = true;
    this.waiting.shift()?.();
  }
}
