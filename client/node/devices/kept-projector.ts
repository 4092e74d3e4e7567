import type { Clock } from '../../../shared/devices/clock.js';
import type { Pattern, Projector, ProjectorInfo } from '../../../shared/devices/projector.js';
import { Keeper, type Opener } from './keeper.js';

/** A projector that reopens by itself. */
export class KeptProjector {
  readonly keeper: Keeper<Projector>;
  private lastOpened: Projector | null = null;

  constructor(open: Opener<Projector>, clock: Clock) {
    this.keeper = new Keeper(async (onLost) => {
      this.lastOpened = await open(onLost);
      return this.lastOpened;
    }, clock);
  }

  /** Null until it has been open once. */
  get knownInfo(): ProjectorInfo | null {
    return this.lastOpened?.info ?? null;
  }

  async show(pattern: Pattern | null): Promise<void> {
    // It comes back showing the game.
    if (pattern || this.keeper.device) await this.keeper.require().show(pattern);
  }
}
