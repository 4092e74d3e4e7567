import { systemClock as clock } from '../../shared/devices/clock.js';
import type { GameSetting } from '../../shared/game/runtime.js';
import type { Feed } from '../../shared/protocol/feed.js';
import type { Hello, Observation, Upstream } from '../../shared/protocol/messages.js';
import type { Wire } from '../../shared/protocol/wire.js';
import { SensorHealth } from '../tracking/sensor-health.js';
import { Tracker } from '../tracking/tracker.js';
import { ControllerSeats } from './controller-seats.js';
import { DISPLAY_DELAY_SECONDS } from './delays.js';
import type { Experience } from './experience.js';
import { GameHost } from './game-host.js';

const REVIEW_INTERVAL_MS = 1000;

/** The running game, and what players do in it. */
export class Playing {
  private readonly tracker = new Tracker();
  private readonly health = new SensorHealth();
  private readonly seats = new ControllerSeats((id, reading) => this.game?.input({ type: 'controller', id, reading }));
  private reviewTimer: NodeJS.Timeout | undefined;
  private game: GameHost | null = null;

  constructor(
    private readonly feed: Feed,
    private readonly onCrash: (reason: string) => void,
  ) {}

  get ticks(): number {
    return this.game?.ticks ?? 0;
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
    const { name, path } = experience;
    this.feed.apply({ type: 'stage', stage: { rig: setting.rig, room: setting.room, experience: { name, path } } });
    const game = new GameHost(experience, setting, this.feed, (reason) => {
      this.onCrash(reason);
      if (this.game === game) void this.stop();
    });
    this.game = game;
    this.seats.repeat();
    this.reviewTimer = setInterval(() => this.review(), REVIEW_INTERVAL_MS);
    await Promise.all([stopped, game.started]);
    this.review();
  }

  async stop(): Promise<void> {
    const { game } = this;
    this.game = null;
    clearInterval(this.reviewTimer);
    const stopped = game?.stop();
    if (game) this.feed.apply({ type: 'snapshot', revision: 0, epoch: 0, state: {}, entities: [] });
    await stopped;
  }

  private observe(observation: Observation): void {
    const { sensor, time, particles } = observation;
    const { touches, shots } = this.tracker.add(observation);
    this.health.add(observation, clock.now());
    this.publishPlayers();
    for (const touch of touches) this.game?.input({ type: 'touch', touch, time });
    for (const shot of shots) this.game?.input({ type: 'shot', shot, time });
    if (particles) this.game?.input({ type: 'particles', sensor, particles });
  }

  /** Heads go straight to the pages, without waiting for a tick, as they will be when the light leaves. */
  private publishPlayers(): void {
    const players = this.tracker.players.playersAt(clock.now() + DISPLAY_DELAY_SECONDS);
    if (players.length + this.feed.players.length === 0) return;
    const withJoints = players.map((player) => {
      const joints = this.tracker.players.jointsOf(player.id);
      return joints ? { ...player, joints } : player;
    });
    this.feed.apply({ type: 'players', players: withJoints });
    this.game?.input({ type: 'players', players });
  }

  private review(): void {
    const time = clock.now();
    for (const touch of this.tracker.expire(time)) this.game?.input({ type: 'touch', touch, time });
    this.publishPlayers();
    const report = this.health.report(this.feed.stage?.rig ?? null, time);
    this.feed.apply({ type: 'sensing', sensing: { particles: this.game?.wantsParticles ?? false, ...report } });
  }
}
