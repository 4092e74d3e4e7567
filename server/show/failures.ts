import type { Clock } from '../../shared/devices/clock.js';
import type { Problem } from '../../shared/rig/report.js';

const PAUSE_SECONDS = { first: 1, longest: 60 };
/** How long a restarted game must play to count as well, to start again from the first pause, and to be forgotten. */
const PLAYED_SECONDS = { well: 10, forgiven: 60, forgotten: 600 };

/** The chosen game's recent failures: when to try it again, and what to tell the operator. */
export class Failures {
  private last: { message: string; count: number; retryAt: number; playsSince: number | null } | null = null;

  constructor(private readonly clock: Pick<Clock, 'now'>) {}

  get isRetryDue(): boolean {
    return this.last !== null && this.clock.now() >= this.last.retryAt;
  }

  /** Null once the game has played for a while. */
  get reason(): string | null {
    return this.last && this.played < PLAYED_SECONDS.well ? this.last.message : null;
  }

  get alerts(): Problem[] {
    if (!this.last || this.played > PLAYED_SECONDS.forgotten) return [];
    const { message, count } = this.last;
    const common = { devices: [], message };
    if (!this.reason)
      return [
        {
          code: 'game-restarted',
          severity: 'warn',
          ...common,
          remedy: 'It was started again, and plays. Tell its designer.',
        },
      ];
    const remedy = `It has failed ${count === 1 ? 'once' : `${count} times`}, and is started again by itself. Mend it, or play another.`;
    return [{ code: 'game-failed', severity: 'fail', ...common, remedy }];
  }

  add(message: string): void {
    const count = this.last && this.played < PLAYED_SECONDS.forgiven ? this.last.count + 1 : 1;
    const pause = Math.min(PAUSE_SECONDS.longest, PAUSE_SECONDS.first * 2 ** (count - 1));
    this.last = { message, count, retryAt: this.clock.now() + pause, playsSince: null };
  }

  notePlaying(): void {
    if (this.last) this.last.playsSince ??= this.clock.now();
  }

  clear(): void {
    this.last = null;
  }

  private get played(): number {
    return this.clock.now() - (this.last?.playsSince ?? this.clock.now());
  }
}
