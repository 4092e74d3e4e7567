import type { Logger } from 'pino';
import { messageOf, RefusedError } from '../../../shared/errors.js';
import type { Schedule, ScheduleStatus } from '../../../shared/protocol/schedule.js';
import type { Problem } from '../../../shared/rig/report.js';
import type { StoredValue } from '../../site/stored-value.js';
import type { Library } from '../library/library.js';
import type { Show } from '../show.js';
import { type Cue, cueAt, localTime, MINUTE_MS } from './week.js';

export interface SchedulerOptions {
  store: StoredValue<Schedule>;
  show: Show;
  library: Library;
  /** Null leaves the projectors as they are. */
  power: { want(isOn: boolean | null): void; readonly isWarming: boolean };
  selfCheck(): Promise<unknown>;
  /** Milliseconds since 1970. Unlike a `Clock`, it jumps when the computer's time is put right. */
  calendar(): number;
  log: Logger;
}

/** A lamp is bright enough to be checked after this long, or after half of a shorter warm-up. */
const LAMP_MINUTES = 5;
const RETRY_MINUTES = 1;
/** Without a schedule, a projector that is switched by hand is seen to for this long, since it may be cooling. */
const BY_HAND_MINUTES = 5;

/** Does what the schedule says. What someone chooses by hand holds until the schedule's next change. */
export class Scheduler {
  private known: { schedule: Schedule; from: number; until: number; cue: Cue; next: Cue | null } | null = null;
  private followedKey: string | null = null;
  private failure: { key: string; message: string; time: number } | null = null;
  private activeAt: number;
  private byHand: { isOn: boolean; until: number } | null = null;
  private checkedOpening: number | null = null;
  private reviewing: Promise<void> | null = null;

  constructor(private readonly options: SchedulerOptions) {
    this.activeAt = options.calendar();
  }

  get schedule(): Schedule {
    return this.options.store.now;
  }

  /** Null while the schedule is switched off. */
  get status(): ScheduleStatus | null {
    if (!this.schedule.isOn) return null;
    const { cue, next } = this.cues();
    const at = cue.until && localTime(this.schedule, cue.until);
    return { now: cue.experience, next: at && next ? { at, experience: next.experience } : null };
  }

  get alerts(): Problem[] {
    if (!this.failure) return [];
    const remedy = 'It is tried again every minute. Install it again, or change the schedule.';
    return [{ code: 'schedule-failed', severity: 'fail', devices: [], message: this.failure.message, remedy }];
  }

  /** Starts the show. With a schedule, nothing else plays first. */
  async open(nameOrPath?: string): Promise<void> {
    await this.options.show.open(nameOrPath, !this.schedule.isOn);
    await this.review();
  }

  async change(change: Partial<Schedule>): Promise<void> {
    for (const name of change.entries?.flatMap(({ play }) => play) ?? []) this.options.library.requireOffered(name);
    await this.options.store.change(() => change);
    await this.reviewing;
    await this.review();
  }

  /** Someone is running the room, so it is not to be switched off under them. */
  noteActivity(): void {
    this.activeAt = this.options.calendar();
    if (this.byHand?.isOn === false) this.byHand = null;
  }

  switchByHand(isOn: boolean): void {
    const minutes = this.schedule.isOn ? this.schedule.afterHoursMinutes : BY_HAND_MINUTES;
    this.byHand = { isOn, until: this.options.calendar() + minutes * MINUTE_MS };
    this.switchProjectors();
  }

  /** Call this often. It settles when the show is as it should be. */
  review(): Promise<void> {
    this.reviewing ??= this.follow().finally(() => {
      this.reviewing = null;
    });
    return this.reviewing;
  }

  /** Settles when nothing is under way. */
  async close(): Promise<void> {
    await this.reviewing;
  }

  private async follow(): Promise<void> {
    const { show, calendar } = this.options;
    if (!this.schedule.isOn) {
      this.followedKey = this.failure = null;
      return this.switchProjectors();
    }
    const { cue } = this.cues();
    if (!show.isInUse) this.activeAt = calendar();
    const isForgotten = !cue.experience && calendar() - this.activeAt >= this.schedule.afterHoursMinutes * MINUTE_MS;
    if (cue.key !== this.followedKey || isForgotten) await this.take(cue);
    this.switchProjectors();
    this.checkBeforeOpening();
  }

  private async take({ key, experience }: Cue): Promise<void> {
    const { show, library, calendar, log } = this.options;
    if (this.failure?.key === key && Math.abs(calendar() - this.failure.time) < RETRY_MINUTES * MINUTE_MS) return;
    const isSo = experience
      ? show.isWanted && show.chosenName === experience && !show.tool && show.state !== 'paused'
      : !show.isInUse;
    try {
      if (experience) library.requireOffered(experience);
      if (!isSo) await (experience ? show.play(experience) : show.stop());
    } catch (error) {
      // A job has the projectors, or there is no room yet.
      if (error instanceof RefusedError) return;
      // A game that has started and failed is the show's to try again.
      if (!show.isWanted || show.chosenName !== experience) return this.fail(key, experience, error);
    }
    if (!isSo) log.info(experience ? `The schedule has started ${experience}.` : 'The schedule has stopped the room.');
    [this.followedKey, this.failure, this.byHand] = [key, null, null];
  }

  private fail(key: string, experience: string | null, error: unknown): void {
    const message = `The schedule cannot play ${experience}: ${messageOf(error)}`;
    if (message !== this.failure?.message) this.options.log.error({ code: 'schedule-failed' }, message);
    [this.followedKey, this.failure] = [null, { key, message, time: this.options.calendar() }];
  }

  private switchProjectors(): void {
    const { show, power, calendar } = this.options;
    if (this.byHand && calendar() >= this.byHand.until) this.byHand = null;
    const isNeeded = (): boolean => this.cues().cue.experience !== null || this.minutesWarm() !== null || show.isInUse;
    power.want(this.byHand?.isOn ?? (this.schedule.isOn ? isNeeded() : null));
  }

  /** How far the warm-up before an opening has come. Null at any other time. */
  private minutesWarm(): number | null {
    const { experience, until } = this.cues().cue;
    if (experience || until === null) return null;
    const minutes = this.schedule.warmUpMinutes - (until - this.options.calendar()) / MINUTE_MS;
    return minutes >= 0 ? minutes : null;
  }

  private checkBeforeOpening(): void {
    const { show, power, selfCheck, log } = this.options;
    const { checksBeforeOpening, warmUpMinutes } = this.schedule;
    const { until: opening } = this.cues().cue;
    const isDue = (this.minutesWarm() ?? 0) >= Math.min(LAMP_MINUTES, warmUpMinutes / 2);
    if (!checksBeforeOpening || !isDue || opening === this.checkedOpening || power.isWarming || show.isInUse) return;
    this.checkedOpening = opening;
    selfCheck().catch((error: unknown) => log.warn(`The check before opening did not run: ${messageOf(error)}`));
  }

  /** Worked out anew only at a change, or when the schedule or the computer's time has been changed. */
  private cues(): { cue: Cue; next: Cue | null } {
    const { schedule, known } = this;
    const time = this.options.calendar();
    if (known?.schedule === schedule && known.from <= time && time < known.until) return known;
    const cue = cueAt(schedule, time);
    const next = cue.until === null ? null : cueAt(schedule, cue.until);
    this.known = { schedule, from: time, until: cue.until ?? time + 60 * MINUTE_MS, cue, next };
    return this.known;
  }
}
