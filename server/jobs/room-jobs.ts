import { readFile } from 'node:fs/promises';
import { RefusedError } from '../../shared/errors.js';
import type { Status } from '../../shared/protocol/messages.js';
import { type CalibrationReport, worstMedianMm } from '../../shared/rig/report.js';
import type { relevel } from '../reconstruction/corrections.js';
import type { SiteModel } from '../site/site-model.js';
import type { Units } from '../units/units.js';
import { calibrateSite, checkCalibration, type Veto } from './calibrate.js';
import type { CaptureChoice } from './capture/run-capture.js';
import { type Imported, importUpload, type Upload } from './import-upload.js';
import type { JobRunner } from './job-runner.js';
import { requireScannable, rescanSite } from './scan.js';
import { withSolver } from './solve/off-thread.js';
import type { Upkeep } from './watch/upkeep.js';

/** The jobs that change a site, and how the last calibration went. What is refused here does not stop the game. */
export class RoomJobs {
  /** The last calibration, if it failed. One that did not is in the site. */
  failure: { report: CalibrationReport; page: string } | null = null;
  calibration: Status['calibration'] = null;

  constructor(
    private readonly runner: JobRunner,
    private readonly model: SiteModel,
    private readonly units: Units,
    private readonly upkeep: Upkeep,
  ) {}

  /** A failed calibration is a report too, and leaves the rig as it was. */
  async calibrate(asked: CaptureChoice = {}, veto?: Veto): Promise<CalibrationReport> {
    this.runner.requireIdle();
    const choice = checkCalibration(this.model.rig, this.units.connected, asked);
    return this.runner.run('calibrate', async (context) => {
      const { report, result, page } = await calibrateSite(context, choice, veto);
      this.failure = result ? null : { report, page };
      this.calibration = { verdict: report.verdict, medianMm: worstMedianMm(report) };
      const cause = report.problems.find(({ severity }) => severity === 'fail');
      if (cause) this.runner.failure.note(cause.message);
      return report;
    });
  }

  /** Redoes one unit with nobody to judge the result. Throws unless it was kept. */
  async mend(unit: string, veto: Veto): Promise<void> {
    const failure = (await this.calibrate({ unit }, veto)).problems.find(({ severity }) => severity === 'fail');
    if (failure) throw new RefusedError(`The new calibration did not pass. ${failure.message}`);
  }

  /** The report of the last calibration, even a failed one. */
  async reportPage(): Promise<string | null> {
    return this.failure?.page ?? readFile(this.model.site.path('report.html'), 'utf8').catch(() => null);
  }

  async scan(): Promise<void> {
    this.runner.requireIdle();
    const rig = requireScannable(this.model.soundRig(), this.units.connected);
    // A scan from the wrong pose would build the error into the room, and hide it.
    const bump = this.upkeep.alerts.find(({ code }) => code === 'unit-bumped');
    if (bump) throw new RefusedError(`${bump.message} Calibrate that unit first, which also scans.`);
    return this.runner.run('scan', (context) => rescanSite(context, rig));
  }

  level(request: Parameters<typeof relevel>[2]): Promise<void> {
    return this.runner.run('level', async ({ model, onProgress, signal }) => {
      onProgress('Finding the surfaces afresh', 0);
      const levelled = await withSolver(
        (solver) => solver.relevel(model.soundRig() ?? model.plannedRig, model.requireRoom(), request),
        signal,
      );
      await model.commit(() => levelled);
    });
  }

  async import(upload: Upload): Promise<Imported> {
    const result = await this.runner.run('import', (context) => importUpload(context, upload));
    if (result.imported === 'rig') this.forgetCalibration();
    return result;
  }

  async rollBack(steps: number): Promise<void> {
    await this.runner.run('rollback', ({ model }) =>
      model.rollBack(steps, (...given) => withSolver((solver) => solver.rollBackSite(...given))),
    );
    this.forgetCalibration();
  }

  /** For when the rig is no longer the one that the last calibration made, or failed to replace. */
  forgetCalibration(): void {
    this.failure = this.calibration = null;
    this.runner.failure.clear();
  }
}
