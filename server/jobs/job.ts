import type { Clock } from '../../shared/devices/clock.js';
import { RefusedError } from '../../shared/errors.js';
import type { Progress } from '../../shared/protocol/overview.js';
import type { SiteModel } from '../site/site-model.js';
import type { UnitLink } from '../units/unit-link.js';

/** Over less of the work than this, its pace says nothing. */
const MIN_MEASURED_SHARE = 0.06;

/** For each kind, the mode that the master is in while it has the projectors, or null if it does not need them. */
const JOB_MODES = {
  calibrate: 'calibrating',
  scan: 'scanning',
  aim: 'scanning',
  identify: 'scanning',
  check: 'scanning',
  import: null,
  plan: null,
  level: null,
  rollback: null,
} as const;
export type JobKind = keyof typeof JOB_MODES;

export interface JobContext {
  model: SiteModel;
  units: UnitLink[];
  clock: Clock;
  /** Throws once the job is cancelled. */
  onProgress(message: string, fraction: number): void;
  signal: AbortSignal;
}

/** One piece of long work: how far it is, how long it will take, and whether it is still wanted. */
export class Job {
  private readonly cancellation = new AbortController();
  /** The first step with anything done. Warming up comes before it, and does not set the pace. */
  private first: { fraction: number; time: number } | null = null;
  private latest: { message: string; fraction: number; time: number } | null = null;

  constructor(
    readonly kind: JobKind,
    private readonly clock: Pick<Clock, 'now'>,
  ) {}

  get mode(): (typeof JOB_MODES)[JobKind] {
    return JOB_MODES[this.kind];
  }

  get signal(): AbortSignal {
    return this.cancellation.signal;
  }

  get progress(): Progress | null {
    const { first, latest } = this;
    if (!latest) return null;
    const { fraction } = latest;
    if (this.signal.aborted) return { message: 'Cancelling', fraction, secondsLeft: null };
    if (!first || fraction - first.fraction < MIN_MEASURED_SHARE)
      return { message: latest.message, fraction, secondsLeft: null };
    const end = latest.time + ((1 - fraction) * (latest.time - first.time)) / (fraction - first.fraction);
    return { message: latest.message, fraction, secondsLeft: Math.max(0, Math.round(end - this.clock.now())) };
  }

  /** Throws once the job is cancelled, so work that reports often also stops soon. */
  report(message: string, fraction: number): void {
    this.signal.throwIfAborted();
    this.latest = { message, fraction, time: this.clock.now() };
    if (fraction > 0) this.first ??= this.latest;
  }

  cancel(): void {
    this.cancellation.abort(new RefusedError('It was cancelled, and nothing has changed.'));
  }
}
