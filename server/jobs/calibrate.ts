import { withKeptDevices } from '../../calibration/quality/carry-over.js';
import { InputError, RefusedError } from '../../shared/errors.js';
import type { CalibrationReport } from '../../shared/rig/report.js';
import { devicesOf, type Rig } from '../../shared/rig/rig.js';
import { writeFilesAtomically } from '../site/atomic.js';
import { readCaptureFolder } from '../site/capture-folder.js';
import { reportFiles } from '../site/site-model.js';
import { requireWorkingDevices } from '../units/device-faults.js';
import { requireBothKinds, requireUnitsOf } from '../units/needed-units.js';
import type { UnitLink } from '../units/unit-link.js';
import { stageStarts } from './capture/pace.js';
import { type CaptureChoice, runCapture } from './capture/run-capture.js';
import type { JobContext } from './job.js';
import { solveAfter } from './solve/off-thread.js';
import type { SolvedSite, SolveInput } from './solve/solve-site.js';

/** Refuses a calibration that cannot begin. Returns the choice, with all that is to be left out. */
export function checkCalibration(
  rig: Rig | null,
  units: UnitLink[],
  { unit, without = [] }: CaptureChoice,
): CaptureChoice {
  const leftOut = requireWorkingDevices(units, without);
  requireBothKinds(units);
  requireUnitsOf(rig, units, without, 'Bring it back, or go on without it with --without NAME.');
  if (unit !== undefined && !units.some(({ name }) => name === unit))
    throw new InputError(`No unit named "${unit}" is connected.`);
  if (unit !== undefined && !rig)
    throw new RefusedError('The room has not been calibrated yet, so calibrate all units first.');
  return { unit, without: leftOut };
}

/** Says why a calibration that has been solved must not be kept, or null. */
export type Veto = (rig: Rig, report: CalibrationReport) => string | null;

/** Captures, solves and saves. The capture is saved before it is solved; the rig and the room only if they are good. */
export async function calibrateSite(
  context: JobContext,
  { unit, without: leftOut = [] }: CaptureChoice,
  veto?: Veto,
): Promise<SolvedSite & { page: string }> {
  const { model, clock, onProgress, signal } = context;
  const { site, rig } = model;
  const placed = devicesOf(rig).map((device) => device.unit);
  const units = context.units.filter(({ name }) => unit === undefined || name === unit || placed.includes(name));
  const choice = {
    unit,
    without: leftOut.filter((name) => !placed.includes(name) || units.some((each) => each.name === name)),
  };
  const earlier = unit === undefined ? null : await readCaptureFolder(site.captureFolder).catch(() => null);
  const capture = async (): Promise<SolveInput> => {
    const seen = await site.recordCapture((writer) =>
      runCapture({ units, writer, clock, earlier, onProgress }, choice),
    );
    onProgress(
      'Solving lenses and positions, and building the room',
      stageStarts(seen.devices.projectors.length).solve,
    );
    return { ...seen, memory: { ...model.remembered, lenses: await site.knownLenses() }, onlyUnit: unit };
  };
  const { input, solved } = await solveAfter(capture, units, signal);
  const earlierReport = unit !== undefined && solved.result && (await site.readReport().catch(() => null));
  if (earlierReport) {
    const kept = devicesOf(rig).filter((device) => device.unit !== unit);
    solved.report = withKeptDevices(
      solved.report,
      earlierReport,
      kept.flatMap((device) => [device.name, device.unit]),
    );
  }
  const page = reportFiles(solved.report, input.devices).reportPage;
  const objection = solved.result && veto?.(solved.result.rig, solved.report);
  if (objection) solved.result = null;
  if (solved.result) {
    await model.commit(() => ({ ...solved.result, report: solved.report, reportPage: page, isReplacement: true }));
    await site.acceptCapture();
  } else {
    await writeFilesAtomically({ [site.path('capture-unsolved/report.html')]: page });
  }
  if (objection) throw new RefusedError(`The new calibration did not pass. ${objection}`);
  return { ...solved, page };
}
