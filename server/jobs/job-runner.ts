import type { Clock } from '../../shared/devices/clock.js';
import { messageOf, RefusedError } from '../../shared/errors.js';
import type { Show } from '../show/show.js';
import type { SiteModel } from '../site/site-model.js';
import type { Units } from '../units/units.js';
import { resume } from './capture/live-devices.js';
import { Job, type JobContext, type JobKind } from './job.js';
import { LastFailure } from './last-failure.js';

export interface RunnerOptions {
  model: SiteModel;
  units: Units;
  show: Show;
  clock: Clock;
  /** A job has made progress, or has ended. */
  onChange(): void;
}

const DOINGS = { import: 'importing a file', plan: 'planning', level: 'levelling the room', rollback: 'rolling back' };

/** Runs one job at a time. Only one that needs the projectors interrupts the show. */
export class JobRunner {
  current: Job | null = null;
  /** How many jobs have taken the projectors. */
  interruptions = 0;
  readonly failure: LastFailure;

  constructor(private readonly options: RunnerOptions) {
    this.failure = new LastFailure(options.units);
  }

  requireIdle(): void {
    const job = this.current;
    if (!job) return;
    throw new RefusedError(
      `The master is ${job.mode ?? DOINGS[job.kind as keyof typeof DOINGS]}. Try again when it has finished.`,
    );
  }

  requireProjectors(): void {
    if (this.current?.mode) this.requireIdle();
  }

  async run<T>(kind: JobKind, work: (context: JobContext) => Promise<T>): Promise<T> {
    this.requireIdle();
    const { model, show, clock, onChange } = this.options;
    const job = new Job(kind, clock);
    const units = this.options.units.connected;
    const onProgress = (message: string, fraction: number): void => {
      job.report(message, fraction);
      onChange();
    };
    const run = (): Promise<T> => work({ model, units, clock, onProgress, signal: job.signal });
    const noteFailure = job.mode && this.failure.watch(units);
    this.current = job;
    try {
      if (!job.mode) return await run();
      this.interruptions++;
      return await show.interruptedBy(run);
    } catch (error) {
      if (noteFailure && error !== job.signal.reason) noteFailure(messageOf(error));
      throw error;
    } finally {
      if (job.mode) await resume(units);
      this.current = null;
      onChange();
    }
  }
}
