import { systemClock as clock } from '../../../shared/devices/clock.js';
import type { GameInput } from '../../../shared/game/input.js';
import { type GameSetting, type SavedGame, TICKS_PER_SECOND } from '../../../shared/game/runtime.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { Hello, Observation, Upstream } from '../../../shared/protocol/messages.js';
import type { Wire } from '../../../shared/protocol/wire.js';
import { DISPLAY_DELAY_SECONDS } from '../../tracking/delays.js';
import { RecentTouches } from '../../tracking/recent-touches.js';
import { SensorHealth } from '../../tracking/sensor-health.js';
import { Tracker } from '../../tracking/tracker.js';
import { ControllerSeats } from './controller-seats.js';
import type { Experience } from './experience.js';
import { GameHost } from './game-host.js';
import { describeGameFault, type Fault } from './source-places.js';

const REVIEW_INTERVAL_MS = 1000;
/** Were every sensor's frame passed on to every unit, the cost would grow with the square of their number. */
const PLAYERS_INTERVAL_SECONDS = 1 / 90;

/** The running game, and what players do in it. */
export class RunningGame {
  private readonly tracker = new Tracker();
  readonly recentTouches = new RecentTouches();
  private readonly health = new SensorHealth();
  private readonly seats = new ControllerSeats((id, reading) => this.game?.input({ type: 'controller', id, reading }));
  private reviewTimer: NodeJS.Timeout | undefined;
  private game: GameHost | null = null;
  private trackedCount = 0;
  private setting: GameSetting | null = null;
  private paused = false;
  private playersDue: NodeJS.Timeout | undefined;
  private playersSentAt = Number.NEGATIVE_INFINITY;

  /** With `hold`, a game that fails stays on show, frozen, until it is reloaded. */
  constructor(
    private readonly feed: Feed,
    private readonly onCrash: (reason: string, fault: Fault) => void,
    private readonly afterCrash: 'stop' | 'hold' = 'stop',
  ) {}

  get ticks(): number {
    return this.game?.ticks ?? 0;
  }

  get isRunning(): boolean {
    return this.game !== null;
  }

  get isPaused(): boolean {
    return this.paused;
  }

  get wantsParticles(): boolean {
    return this.game?.wantsParticles ?? false;
  }

  /** Returns the handler for a peer's messages. */
  admit({ role }: Hello, wire: Wire): (message: Upstream) => void {
    wire.addEventListener('close', () => this.seats.leave(wire));
    return (message) => {
      if (role === 'unit' && message.type === 'observation') this.observe(message);
      if (message.type === 'controller') this.seats.read(wire, message.slot, message.reading);
    };
  }

  async start(experience: Experience, setting: GameSetting): Promise<void> {
    const stopped = this.stop();
    this.setting = setting;
    this.show(experience, setting);
    await Promise.all([stopped, this.host(experience, setting)]);
  }

  /** Swaps in a new build of the running experience, and keeps its state. Settles when the game has taken it. */
  async reload(experience: Experience): Promise<void> {
    const { game, setting, feed } = this;
    if (!game || !setting) return;
    if (game.isAlive) await game.reload(experience);
    else {
      // Its thread is gone, so it carries on from what the pages were last told.
      const { state, entities } = feed.game.snapshot();
      const saved = { time: game.ticks / TICKS_PER_SECOND, state, entities };
      await this.host(experience, setting, game.hasPublished ? saved : game.saved);
    }
    if (this.setting === setting) this.show(experience, setting);
  }

  /** Freezes game time, on the pages too. Heads are still tracked, and touches and shots are ignored. */
  pause(): void {
    this.paused = this.game !== null;
    this.game?.setPaused(true);
  }

  resume(): void {
    this.paused = false;
    this.game?.setPaused(false);
  }

  async stop(): Promise<void> {
    const { game } = this;
    this.game = this.setting = null;
    this.paused = false;
    clearInterval(this.reviewTimer);
    const stopped = game?.stop();
    if (game) this.feed.apply({ type: 'snapshot', revision: 0, epoch: 0, state: {}, entities: [] });
    await stopped;
  }

  /** For players that no sensor sees. */
  simulate(input: GameInput): void {
    if (input.type === 'players') this.feed.apply(input);
    this.game?.input(input, clock.now() + DISPLAY_DELAY_SECONDS);
  }

  private show({ name, path }: Experience, { rig, room }: GameSetting): void {
    this.feed.apply({ type: 'stage', stage: { rig, room, experience: { name, path } } });
  }

  private async host(experience: Experience, setting: GameSetting, saved?: SavedGame): Promise<void> {
    const game = new GameHost({ code: experience, setting, saved }, this.feed, (fault) => {
      if (this.game !== game) return;
      this.onCrash(`${experience.name} stopped: ${describeGameFault(fault)}`, fault);
      if (this.afterCrash === 'stop') void this.stop();
    });
    this.game = game;
    this.seats.repeat();
    if (this.paused) game.setPaused(true);
    clearInterval(this.reviewTimer);
    this.reviewTimer = setInterval(() => this.review(), REVIEW_INTERVAL_MS);
    await game.started;
    this.review();
  }

  private observe(observation: Observation): void {
    const { sensor, time, particles } = observation;
    const { touches, shots } = this.tracker.add(observation);
    this.recentTouches.add(touches, shots, clock.now());
    this.health.add(observation, clock.now());
    this.publishPlayers();
    for (const touch of touches) this.game?.input({ type: 'touch', touch }, time);
    for (const shot of shots) this.game?.input({ type: 'shot', shot }, time);
    if (particles) this.game?.input({ type: 'particles', sensor, particles });
  }

  /** Heads go straight to the pages, without waiting for a tick, as they will be when the light leaves. */
  private publishPlayers(): void {
    const wait = this.playersSentAt + PLAYERS_INTERVAL_SECONDS - clock.now();
    if (wait > 0) {
      this.playersDue ??= setTimeout(
        () => {
          this.playersDue = undefined;
          this.publishPlayers();
        },
        Math.ceil(1000 * wait),
      );
      return;
    }
    const players = this.tracker.players.playersAt(clock.now() + DISPLAY_DELAY_SECONDS);
    if (players.length + this.trackedCount === 0) return;
    this.playersSentAt = clock.now();
    this.trackedCount = players.length;
    const withJoints = players.map((player) => {
      const joints = this.tracker.players.jointsOf(player.id);
      return joints ? { ...player, joints } : player;
    });
    this.feed.apply({ type: 'players', players: withJoints });
    this.game?.input({ type: 'players', players });
  }

  private review(): void {
    const time = clock.now();
    for (const touch of this.tracker.expire(time)) this.game?.input({ type: 'touch', touch });
    this.publishPlayers();
    const report = this.health.report(this.feed.stage?.rig ?? null, time);
    this.feed.apply({ type: 'sensing', sensing: { particles: this.wantsParticles, ...report } });
  }
}
