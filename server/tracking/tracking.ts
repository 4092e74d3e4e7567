import type { Clock } from '../../shared/devices/clock.js';
import type { Touch } from '../../shared/game/definition.js';
import type { GameInput } from '../../shared/game/input.js';
import type { Feed } from '../../shared/protocol/feed.js';
import type { Observation } from '../../shared/protocol/messages.js';
import { DISPLAY_DELAY_SECONDS } from './delays.js';
import { RecentTouches } from './recent-touches.js';
import { SensorHealth } from './sensor-health.js';
import { Tracker } from './tracker.js';

const REVIEW_INTERVAL_MS = 1000;
/** Were every sensor's frame passed on to every unit, the cost would grow with the square of their number. */
const PLAYERS_INTERVAL_SECONDS = 1 / 90;

/** `time` is when the sensor saw it. */
type Listener = (input: GameInput, time?: number) => void;

/** Players, touches, shots and balls, for the feed and for any subscriber, whether or not a game runs. */
export class Tracking {
  readonly recentTouches = new RecentTouches();
  private readonly tracker = new Tracker();
  private readonly health = new SensorHealth();
  private readonly listeners = new Set<Listener>();
  private readonly reviewTimer = setInterval(() => this.review(), REVIEW_INTERVAL_MS);
  private wantsParticles = false;
  private trackedCount = 0;
  private playersDue: NodeJS.Timeout | undefined;
  private playersSentAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly feed: Feed,
    private readonly clock: Pick<Clock, 'now'>,
  ) {}

  subscribe(listener: Listener): void {
    this.listeners.add(listener);
  }

  /** Proxy particles cost the units most of their work, so they are made only on request. */
  askForParticles(areWanted: boolean): void {
    if (areWanted === this.wantsParticles && this.feed.sensing) return;
    this.wantsParticles = areWanted;
    this.review();
  }

  observe(observation: Observation): void {
    const { sensor, time, particles } = observation;
    const { touches, shots, balls } = this.tracker.add(observation, this.feed.stage?.room.surfaces);
    this.recentTouches.add(touches, [...shots, ...balls], this.clock.now());
    this.health.add(observation, this.clock.now());
    this.publishPlayers();
    for (const touch of touches) this.tell({ type: 'touch', touch }, time);
    for (const shot of shots) this.tell({ type: 'shot', shot }, time);
    for (const ball of balls) this.tell({ type: 'ball', ball }, time);
    if (particles) this.addParticles(sensor, particles);
  }

  addParticles(sensor: string, particles: Float32Array): void {
    this.tell({ type: 'particles', sensor, particles });
  }

  /** A touch that another system has sensed, such as a lidar wall. Its id must not be one of the tracker's. */
  addTouch(sensed: Touch): void {
    const touch = { ...sensed, player: this.tracker.players.owner(sensed.position) };
    this.recentTouches.add([touch], [], this.clock.now());
    this.tell({ type: 'touch', touch });
  }

  close(): void {
    clearInterval(this.reviewTimer);
    clearTimeout(this.playersDue);
  }

  private tell(input: GameInput, time?: number): void {
    for (const listener of this.listeners) listener(input, time);
  }

  /** Heads go straight to the pages, without waiting for a tick, as they will be when the light leaves. */
  private publishPlayers(): void {
    const wait = this.playersSentAt + PLAYERS_INTERVAL_SECONDS - this.clock.now();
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
    const players = this.tracker.players.playersAt(this.clock.now() + DISPLAY_DELAY_SECONDS);
    if (players.length + this.trackedCount === 0) return;
    this.playersSentAt = this.clock.now();
    this.trackedCount = players.length;
    const withLooks = players.map((player) => ({ ...player, ...this.tracker.players.looksOf(player.id) }));
    this.feed.apply({ type: 'players', players: withLooks });
    this.tell({ type: 'players', players });
  }

  private review(): void {
    const time = this.clock.now();
    for (const touch of this.tracker.expire(time)) this.tell({ type: 'touch', touch });
    this.publishPlayers();
    const report = this.health.report(this.feed.stage?.rig ?? null, time);
    this.feed.apply({ type: 'sensing', sensing: { particles: this.wantsParticles, ...report } });
  }
}
