import type { GameSetting } from '../../shared/game/runtime.js';
import type { Feed } from '../../shared/protocol/feed.js';
import type { Hello, Observation, Upstream } from '../../shared/protocol/messages.js';
import type { Wire } from '../../shared/protocol/wire.js';
import { Tracker } from '../tracking/tracker.js';
import type { Experience } from './experience.js';
import { GameHost } from './game-host.js';

/** The running game, and what players do in it. */
export class Playing {
  private readonly tracker = new Tracker();
  private game: GameHost | null = null;

  constructor(
    private readonly feed: Feed,
    private readonly onCrash: (reason: string) => void,
  ) {}

  get ticks(): number {
    return this.game?.ticks ?? 0;
  }

  /** Returns the handler for a peer's messages. */
  admit({ role }: Hello, _wire: Wire): (message: Upstream) => void {
    return (message) => {
      if (role === 'unit' && message.type === 'observation') this.observe(message);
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
    await Promise.all([stopped, game.started]);
  }

  async stop(): Promise<void> {
    const { game } = this;
    this.game = null;
    const stopped = game?.stop();
    if (game) this.feed.apply({ type: 'snapshot', revision: 0, epoch: 0, state: {}, entities: [] });
    await stopped;
  }

  private observe(observation: Observation): void {
    for (const hit of this.tracker.add(observation)) this.game?.input({ type: 'hit', hit, time: observation.time });
    const { players } = this.tracker;
    if (players.length + this.feed.players.length === 0) return;
    // Heads go straight to the pages, without waiting for a tick.
    this.feed.apply({ type: 'players', players });
    this.game?.input({ type: 'players', players });
  }
}
