import type { Logger } from 'pino';
import type { Clock } from '../../../shared/devices/clock.js';
import { messageOf, RefusedError } from '../../../shared/errors.js';
import type { ProjectorShift, SelfCheckReport } from '../../../shared/protocol/schedule.js';
import type { CalibrationReport, Problem } from '../../../shared/rig/report.js';
import type { Rig, RigProjector } from '../../../shared/rig/rig.js';
import type { SiteModel } from '../../site/site-model.js';
import type { Tracking } from '../../tracking/tracking.js';
import { requireBothKinds } from '../../units/needed-units.js';
import type { Units } from '../../units/units.js';
import type { JobRunner } from '../job-runner.js';
import type { RoomJobs } from '../room-jobs.js';
import type { Upkeep } from '../watch/upkeep.js';
import { type FringeSighting, measureShift } from './measure-shift.js';
import { sightFringes } from './sight-fringes.js';

export interface SelfCheckOptions {
  model: SiteModel;
  units: Units;
  tracking: Tracking;
  runner: JobRunner;
  jobs: RoomJobs;
  upkeep: Upkeep;
  mayMend(): boolean;
  clock: Clock;
  log: Logger;
}

/** A projector has shifted beyond this, or beyond so many times the median error that its calibration left. */
const TOLERANCE = { px: 1.5, ofCalibration: 1.5 };
/** The sensors must have watched the room for `seconds` and seen nobody. They get `patience` to resume watching. */
const EMPTY = { seconds: 3, patience: 30 };
const ANNOUNCEMENT_SECONDS = 24 * 3600;

const describeShift = ({ name, shiftPx }: ProjectorShift): string =>
  `Projector ${name} has shifted ${shiftPx === null ? 'a long way' : `by ${shiftPx.toFixed(1)} px`} since it was calibrated.`;

/** Finds projectors whose light no longer lands where the rig says, and redoes their units if it may. */
export class SelfCheck {
  last: SelfCheckReport | null = null;
  /** Each holds until the projector that it is about has another pose. */
  private findings: { shift: ProjectorShift; pose: string }[] = [];
  private checkedAt = 0;
  private someoneSeenAt = Number.NEGATIVE_INFINITY;
  private isRunning = false;

  constructor(private readonly options: SelfCheckOptions) {
    options.tracking.subscribe((input) => {
      if (input.type === 'players' && input.players.length > 0) this.someoneSeenAt = options.clock.now();
    });
  }

  get alerts(): Problem[] {
    const mends = this.last?.mends ?? [];
    const standing = this.findings.filter(({ shift, pose }) => pose === this.poseOf(shift.name));
    const found = standing.flatMap(({ shift }): Problem[] => {
      const common = { severity: 'warn' as const, devices: [...new Set([shift.unit, shift.name])] };
      if (shift.state === 'steady') return [];
      if (shift.state === 'unseen') {
        const message = `No sensor saw the light of projector ${shift.name} at the last self-check.`;
        const remedy = 'See that it is on, shows the right input and is not covered. Then check again.';
        return [{ code: 'projector-dark', ...common, message, remedy }];
      }
      const reason = mends.find(({ unit }) => unit === shift.unit)?.reason;
      const remedy = `${reason ? `${reason} ` : ''}Tighten its mount, and calibrate that unit again.`;
      return [{ code: 'projector-shifted', ...common, message: describeShift(shift), remedy }];
    });
    const isRecent = this.options.clock.now() - this.checkedAt < ANNOUNCEMENT_SECONDS;
    const mended = mends
      .filter(({ isMended }) => isMended && isRecent)
      .map(({ unit, found }): Problem => {
        const remedy =
          'If it happens again, tighten its mount. "roomlight rollback" brings the earlier calibration back.';
        return {
          code: 'unit-mended',
          severity: 'warn',
          devices: [unit],
          message: `${found} Unit ${unit} was calibrated again.`,
          remedy,
        };
      });
    return [...found, ...mended];
  }

  async run(): Promise<SelfCheckReport> {
    const { model, units, runner, clock } = this.options;
    runner.requireIdle();
    if (this.isRunning) throw new RefusedError('The room is checking itself already.');
    const rig = model.soundRig();
    if (!rig?.projectors.length)
      throw new RefusedError('The room has not been calibrated yet, so there is nothing to check.');
    requireBothKinds(units.connected);
    this.isRunning = true;
    try {
      const report = await model.site.readReport().catch(() => null);
      const sightings = await runner.run('check', async (context) => {
        const first = await sightFringes(context, rig);
        const doubted = shiftsOf(rig, first, report).flatMap(({ name, state }) => (state === 'shifted' ? [name] : []));
        // Someone who walks through the light spoils one look, and a mount that has moved shows in both.
        const second = doubted.length > 0 ? await sightFringes(context, rig, doubted) : [];
        return [...first.filter(({ projector }) => !doubted.includes(projector)), ...second, ...first];
      });
      const mends = await this.mendAll(shiftsOf(rig, sightings, report), sightings, report);
      const projectors = shiftsOf(model.rig ?? rig, sightings, report);
      this.findings = projectors.map((shift) => ({ shift, pose: this.poseOf(shift.name) }));
      this.checkedAt = clock.now();
      this.last = { at: new Date().toISOString(), projectors, mends };
      return this.last;
    } finally {
      this.isRunning = false;
    }
  }

  private async mendAll(
    shifts: ProjectorShift[],
    sightings: FringeSighting[],
    report: CalibrationReport | null,
  ): Promise<SelfCheckReport['mends']> {
    const { upkeep, log } = this.options;
    // A unit that has moved as a whole still agrees with itself, and only its depth gives it away.
    const findings = new Map([
      ...shifts.filter(({ state }) => state === 'shifted').map((shift) => [shift.unit, describeShift(shift)] as const),
      ...upkeep.alerts
        .filter(({ code }) => code === 'unit-bumped')
        .map(({ devices, message }) => [devices[0], message] as const),
    ]);
    const mends: SelfCheckReport['mends'] = [];
    for (const [unit, found] of findings) {
      const reason = await this.mend(unit, sightings, report).then(
        () => null,
        (error: unknown) =>
          `It was not calibrated again: ${messageOf(error).replace(/^./, (first) => first.toLowerCase())}`,
      );
      log.warn(
        { code: reason ? 'projector-shifted' : 'unit-mended' },
        `${found} ${reason ?? `Unit ${unit} was calibrated again.`}`,
      );
      mends.push({ unit, found, isMended: reason === null, reason });
    }
    return mends;
  }

  /** The new calibration is kept only if it has no warning that the old one had not, and explains the fringes. */
  private async mend(unit: string, sightings: FringeSighting[], earlier: CalibrationReport | null): Promise<void> {
    if (!this.options.mayMend()) throw new RefusedError('The installer has not allowed the room to mend itself.');
    await this.requireEmptyRoom(sightings);
    await this.options.jobs.mend(unit, (rig, report) => {
      const fresh = report.problems.find(({ code }) => !earlier?.problems.some((each) => each.code === code));
      const shifted = shiftsOf(rig, sightings, earlier).find(
        (shift) => shift.unit === unit && shift.state === 'shifted',
      );
      return fresh?.message ?? (shifted ? `It does not explain where the light of ${shifted.name} lands.` : null);
    });
  }

  private async requireEmptyRoom(sightings: FringeSighting[]): Promise<void> {
    const { model, units, upkeep, clock } = this.options;
    const start = clock.now();
    const watchers = new Set(model.rig?.sensors.map(({ unit }) => unit));
    const isWatched = (): boolean =>
      [...watchers].every((name) => units.status.some((each) => each.name === name && each.tracking));
    for (let watchedSince = start; clock.now() - watchedSince < EMPTY.seconds; await clock.sleep(0.1)) {
      if (!isWatched()) watchedSince = clock.now();
      if (clock.now() - start > EMPTY.patience)
        throw new RefusedError('Not every sensor is watching, so the room may not be empty.');
    }
    if (this.someoneSeenAt >= start) throw new RefusedError('Someone is in the room.');
    // Tracking learns the room anew after a check, and with it anyone who has kept still.
    if (sightings.some(({ sensor, depth }) => upkeep.showsArrival(sensor, depth)))
      throw new RefusedError('Someone is in the room, or furniture has been brought in since it was scanned.');
  }

  private poseOf(name: string): string {
    return JSON.stringify(this.options.model.rig?.projectors.find((each) => each.name === name)?.worldFromProjector);
  }
}

/** Each projector is judged by the first of its sightings. */
function shiftsOf(rig: Rig, sightings: FringeSighting[], report: CalibrationReport | null): ProjectorShift[] {
  const shiftOf = (projector: RigProjector): number | null => {
    const sighting = sightings.find((each) => each.projector === projector.name);
    const sensor = rig.sensors.find(({ name }) => name === sighting?.sensor);
    return sighting && sensor ? measureShift(sighting, sensor, projector) : null;
  };
  return rig.projectors.map((projector) => {
    const { name, unit } = projector;
    const shift = shiftOf(projector);
    if (shift === null) return { name, unit, state: 'unseen', shiftPx: null };
    const leftPx = report?.projectors.find((each) => each.name === name)?.medianPx ?? 0;
    const state = shift > Math.max(TOLERANCE.px, TOLERANCE.ofCalibration * leftPx) ? 'shifted' : 'steady';
    return { name, unit, state, shiftPx: Number.isFinite(shift) ? Number(shift.toFixed(2)) : null };
  });
}
