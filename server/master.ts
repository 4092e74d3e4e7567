import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from 'pino';
import { reportPage } from '../calibration/quality/report-page.js';
import type { Clock } from '../shared/devices/clock.js';
import { InputError, messageOf, RefusedError } from '../shared/errors.js';
import type { SavedLayout } from '../shared/mapping/layout/layout.js';
import { Feed } from '../shared/protocol/feed.js';
import type { Status } from '../shared/protocol/messages.js';
import type { Overview, Progress } from '../shared/protocol/overview.js';
import type { Wire } from '../shared/protocol/wire.js';
import { type CalibrationReport, type Problem, worstMedianMm } from '../shared/rig/report.js';
import { devicesOf, type Rig } from '../shared/rig/rig.js';
import type { Room } from '../shared/room/room.js';
import { identifyDisplays } from './jobs/capture/identify.js';
import { resume } from './jobs/capture/live-devices.js';
import type { CaptureChoice } from './jobs/capture/run-capture.js';
import { Job } from './jobs/job.js';
import { calibrateSite, checkCalibration, type JobContext, requireScannable, rescanSite } from './jobs/calibrate.js';
import { Upkeep } from './jobs/watch/upkeep.js';
import { buildExperience, type Experience } from './show/game/experience.js';
import { RunningGame } from './show/game/running-game.js';
import { venueOf } from './show/game/venue.js';
import type { Site } from './site/site.js';
import { faultAlerts } from './units/device-faults.js';
import { Units } from './units/units.js';
import type { Peer } from './web/http/policy.js';
import { Reception } from './web/reception.js';

export interface MasterOptions {
  site: Site;
  /** Plays whenever there is a room. */
  experience: string;
  seed: number;
  clock: Clock;
  log: Logger;
}

export interface MasterStatus extends Status {
  progress: Progress | null;
  /** Devices that have failed, and signs that the rig no longer fits the room. */
  alerts: Problem[];
}

const STATUS_INTERVAL_MS = 250;
const GAME_START_TIMEOUT_MS = 60_000;

/** Runs one room: its units, its calibration and its game. */
export class Master {
  readonly feed = new Feed();
  readonly units: Units;
  readonly playing: RunningGame;
  private readonly reception: Reception;
  private readonly upkeep: Upkeep;
  /** The last calibration, if it failed. One that did not is in the site. */
  failure: { report: CalibrationReport; page: string } | null = null;
  /** The game that a tool such as the test grid is shown in place of. */
  private interrupted: Experience | null = null;
  /** The unconfirmed layout that such a tool shows. No game sees it. */
  private toolLayout: SavedLayout | undefined;
  private isStopped = false;
  private gamesStarted = 0;
  /** Counts all that stops or starts a game. */
  private gameChanges = 0;
  /** An imported rig has a world of its own, so until a scan it differs from the room without any unit having moved. */
  private unscanned: { rig: Rig; room: Room | null } | null = null;
  private readonly statusTimer: NodeJS.Timeout;

  job: Job | null = null;
  jobsStarted = 0;
  private notes: Pick<Status, 'calibration' | 'error'> = { calibration: null, error: null };

  private constructor(
    private readonly options: MasterOptions,
    public experience: Experience,
    public rig: Rig | null,
    public room: Room | null,
  ) {
    this.units = new Units(options.clock);
    this.playing = new RunningGame(this.feed, (reason) => {
      options.log.error(reason);
      this.notes.error = reason;
    });
    this.reception = new Reception({ ...options, feed: this.feed, units: this.units, playing: this.playing });
    this.expect(devicesOf(rig).map(({ unit }) => unit));
    this.upkeep = new Upkeep(options.clock, options.log, () => this.feed.players.map(({ head }) => head));
    this.statusTimer = setInterval(() => {
      this.units.dropSilent();
      if (!this.job) this.keepCalibrated();
      this.publishStatus();
    }, STATUS_INTERVAL_MS);
  }

  static async start(options: MasterOptions): Promise<Master> {
    const master = new Master(
      options,
      await buildExperience(options.experience),
      await options.site.readRig(),
      await options.site.readRoom(),
    );
    await master.restartGame();
    return master;
  }

  get site(): Site {
    return this.options.site;
  }

  get log(): Logger {
    return this.options.log;
  }

  get status(): MasterStatus {
    return {
      mode: this.job?.mode ?? (this.playing.ticks > 0 ? 'playing' : 'idle'),
      tick: this.playing.ticks,
      units: this.units.status,
      experience: this.experience.name,
      progress: this.job?.progress ?? null,
      ...this.notes,
      alerts: [...faultAlerts(this.units.connected), ...this.upkeep.alerts],
    };
  }

  get gameState(): Overview['game']['state'] {
    if (this.isStopped || !this.room || (!this.job && !this.playing.isRunning)) return 'stopped';
    return this.playing.isPaused ? 'paused' : 'playing';
  }

  /** Lists units, in this order, even before they join. */
  expect(names: string[]): void {
    this.units.expect(names);
  }

  accept(wire: Wire, peer: Peer): void {
    this.reception.accept(wire, peer);
  }

  /** A failed calibration is a report too, and leaves the rig as it was. */
  async calibrate(asked: CaptureChoice = {}): Promise<CalibrationReport> {
    // What is refused must not stop the game.
    this.requireIdle();
    const choice = checkCalibration(this.rig, this.units.connected, asked);
    return this.runJob('calibrating', async (context) => {
      const { report, result, page } = await calibrateSite(context, choice);
      this.failure = result ? null : { report, page };
      if (result) ({ rig: this.rig, room: this.room } = result);
      this.notes.calibration = { verdict: report.verdict, medianMm: worstMedianMm(report) };
      this.notes.error = report.problems.find(({ severity }) => severity === 'fail')?.message ?? null;
      return report;
    });
  }

  /** The report of the last calibration, even a failed one. */
  async reportPage(): Promise<string | null> {
    return this.failure?.page ?? readFile(this.site.path('report.html'), 'utf8').catch(() => null);
  }

  rollBack(steps: number): Promise<void> {
    return this.runJob('scanning', async ({ site }) => {
      await site.rollBack(steps);
      [this.rig, this.room] = [await site.readRig(), await site.readRoom()];
      this.failure = this.notes.calibration = null;
      this.expect(devicesOf(this.rig).map(({ unit }) => unit));
    });
  }

  async scan(): Promise<void> {
    this.requireIdle();
    const rig = requireScannable(this.rig, this.units.connected);
    // A scan from the wrong pose would build the error into the room, and hide it.
    const bump = this.upkeep.alerts.find(({ code }) => code === 'unit-bumped');
    if (bump) throw new RefusedError(`${bump.message} Calibrate that unit first, which also scans.`);
    return this.runJob('scanning', async (context) => {
      Object.assign(this, await rescanSite(context, rig));
    });
  }

  /** Saves a change to the room or the rig, and restarts the game with it. */
  change(edit: (now: { rig: Rig | null; room: Room | null }) => { rig?: Rig; room?: Room }): Promise<void> {
    return this.runJob('scanning', async () => {
      const changed = edit({ rig: this.rig, room: this.room });
      await this.site.save(changed);
      Object.assign(this, changed);
    });
  }

  /** Saves a rig that no calibration made, and keeps the one before it. */
  replaceRig(rig: Rig, report?: CalibrationReport): Promise<void> {
    return this.runJob('scanning', async ({ site }) => {
      const sensors = rig.sensors.map(({ name }) => name);
      await site.saveCalibration(report ? { rig, report, reportPage: reportPage(report, sensors) } : { rig });
      this.rig = rig;
      this.failure = this.notes.calibration = null;
    });
  }

  importRig(rig: Rig): Promise<void> {
    this.requireIdle();
    this.unscanned = { rig, room: this.room };
    return this.replaceRig(rig);
  }

  async play(nameOrPath: string): Promise<void> {
    const experience = await buildExperience(nameOrPath);
    this.requireStage();
    [this.interrupted, this.isStopped] = [null, false];
    await this.switchTo(experience);
  }

  /** Shows one of the installer's tools in place of the game. Null brings back what was there. */
  async interrupt(tool: string | null, layout?: SavedLayout): Promise<void> {
    const experience = tool === null ? this.interrupted : await buildExperience(tool);
    if (!experience) return;
    this.requireStage();
    [this.interrupted, this.toolLayout] = [tool === null ? null : this.chosen, layout];
    await this.switchTo(experience);
  }

  /** The experience to play, even while it is stopped or interrupted. */
  get chosen(): Experience {
    return this.interrupted ?? this.experience;
  }

  /** Leaves the projectors dark until the next `play`. */
  async stop(): Promise<void> {
    this.requireStage();
    const { chosen } = this;
    [this.interrupted, this.isStopped] = [null, true];
    await this.switchTo(chosen);
  }

  requireIdle(): void {
    if (this.job) throw new RefusedError(`The master is ${this.job.mode}. Try again when it has finished.`);
  }

  async close(): Promise<void> {
    clearInterval(this.statusTimer);
    this.room = null;
    this.gameChanges++;
    await this.playing.stop();
  }

  private requireStage(): void {
    this.requireIdle();
    if (!this.room) throw new RefusedError('There is no room to play in yet. Calibrate first.');
  }

  private async switchTo(experience: Experience): Promise<void> {
    this.experience = experience;
    this.notes.error = null;
    await this.restartGame();
    if (this.notes.error) throw new InputError(this.notes.error);
  }

  private keepCalibrated(): void {
    const { rig, room } = this;
    const units = this.units.connected;
    const unit = this.upkeep.nextToIdentify(rig, units);
    const isUnscanned = this.unscanned?.rig === rig && this.unscanned.room?.mesh === room?.mesh;
    this.upkeep.watch(rig, room, unit || isUnscanned ? [] : units);
    if (!rig || !unit) return;
    this.runJob('scanning', async ({ site, clock }) => {
      const swap = await identifyDisplays(unit, units, rig, clock);
      if (!swap) return;
      await site.save({ rig: swap.rig });
      this.rig = swap.rig;
      this.upkeep.announce(swap.alert);
    }).catch((error: unknown) =>
      this.options.log.warn(`The displays of ${unit.name} could not be checked: ${messageOf(error)}`),
    );
  }

  /** Stops the game for a job, and brings back whatever there is to play afterwards. */
  async runJob<T>(mode: Job['mode'], work: (context: JobContext) => Promise<T>): Promise<T> {
    this.requireIdle();
    const job = new Job(mode, this.options.clock);
    this.job = job;
    this.jobsStarted++;
    this.gameChanges++;
    const wasPaused = this.playing.isPaused;
    this.notes.error = null;
    const { site, clock } = this.options;
    const units = this.units.connected;
    const onProgress = (message: string, fraction: number): void => {
      job.report(message, fraction);
      this.publishStatus();
    };
    try {
      await this.playing.stop();
      return await work({ site, units, rig: this.rig, room: this.room, clock, onProgress, signal: job.signal });
    } catch (error) {
      if (error !== job.signal.reason) this.notes.error = messageOf(error);
      throw error;
    } finally {
      this.upkeep.watch(this.rig, this.room, []);
      await this.restartGame().catch((error: unknown) => {
        this.notes.error = messageOf(error);
      });
      if (wasPaused) this.playing.pause();
      await resume(units);
      this.job = null;
      this.publishStatus();
    }
  }

  private async restartGame(): Promise<void> {
    const { rig, room, experience, site } = this;
    const change = ++this.gameChanges;
    if (!room) return;
    if (this.isStopped && !this.interrupted) {
      // Units place their sensors by the stage, so it stays.
      this.feed.apply({ type: 'stage', stage: { rig, room, experience: null } });
      return this.playing.stop();
    }
    // Each start has its own seed, so that no group of players gets the game of the one before.
    const seed = this.options.seed + this.gamesStarted++;
    const venue = await venueOf(site, room, rig);
    // Whatever stopped or started a game meanwhile has the last word.
    if (change !== this.gameChanges) return;
    const layout = (this.interrupted && this.toolLayout) ?? venue.layout;
    const started = this.playing.start(experience, { ...venue, layout, seed });
    // A game that never reaches its first tick must not hold up the master.
    await Promise.race([started, delay(GAME_START_TIMEOUT_MS, null, { ref: false })]);
  }

  private publishStatus(): void {
    this.reception.publish(this.status);
  }
}
