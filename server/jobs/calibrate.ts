import { proxy } from 'comlink';
import type { CapturedSensor } from '../../calibration/capture.js';
import { withKeptDevices } from '../../calibration/quality/carry-over.js';
import { hasDepth } from '../../calibration/quality/check-views.js';
import { reportPage } from '../../calibration/quality/report-page.js';
import type { Clock } from '../../shared/devices/clock.js';
import { InputError, RefusedError } from '../../shared/errors.js';
import { describeFault } from '../../shared/protocol/faults.js';
import { devicesOf, type Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { writeFilesAtomically } from '../site/atomic.js';
import { readCaptureFolder } from '../site/capture-folder.js';
import type { Site } from '../site/site.js';
import { downDevices, requireWorkingDevices } from '../units/device-faults.js';
import type { UnitLink } from '../units/unit-link.js';
import { scanWithAll } from './capture/live-devices.js';
import { stageStarts } from './capture/pace.js';
import { type CaptureChoice, runCapture } from './capture/run-capture.js';
import { stagesOnUnits, withSolver } from './solve/off-thread.js';
import type { SolvedSite } from './solve/solve-site.js';

export interface JobContext {
  site: Site;
  units: UnitLink[];
  rig: Rig | null;
  room: Room | null;
  clock: Clock;
  /** Throws once the job is cancelled. */
  onProgress(message: string, fraction: number): void;
  signal: AbortSignal;
}

export function requireBothKinds(units: UnitLink[]): void {
  for (const kind of ['sensors', 'projectors'] as const) {
    if (!units.some(({ hello }) => hello[kind].length > 0))
      throw new RefusedError(`No connected unit has ${kind}. Start one with "roomlight unit".`);
  }
}

/** A missing unit would silently drop out of the rig or leave a hole in the room. */
function requireUnitsOf(rig: Rig | null, units: UnitLink[], excused: string[], advice: string): void {
  const devices = devicesOf(rig).filter(({ name, unit }) => !excused.includes(name) && !excused.includes(unit));
  const absent = new Set(devices.map(({ unit }) => unit).filter((unit) => !units.some(({ name }) => name === unit)));
  if (absent.size > 0) throw new RefusedError(`Not connected: ${[...absent].join(', ')}. ${advice}`);
}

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

/** Captures, solves and saves. The capture is saved before it is solved; the rig and the room only if they are good. */
export async function calibrateSite(
  context: JobContext,
  { unit, without: leftOut = [] }: CaptureChoice,
): Promise<SolvedSite & { page: string }> {
  const { site, rig, room, clock, onProgress, signal } = context;
  const placed = devicesOf(rig).map((device) => device.unit);
  const units = context.units.filter(({ name }) => unit === undefined || name === unit || placed.includes(name));
  const choice = {
    unit,
    without: leftOut.filter((name) => !placed.includes(name) || units.some((each) => each.name === name)),
  };
  const earlier = unit === undefined ? null : await readCaptureFolder(site.captureFolder).catch(() => null);
  const capture = await site.recordCapture((writer) =>
    runCapture(
      {
        units,
        writer,
        clock,
        earlier,
        onProgress,
      },
      choice,
    ),
  );

  onProgress(
    'Solving lenses and positions, and building the room',
    stageStarts(capture.devices.projectors.length).solve,
  );
  const memory = { rig, room, lenses: await site.knownLenses() };
  const solved = await withSolver(
    (solver) => solver.solveSite({ ...capture, memory, onlyUnit: unit }, proxy(stagesOnUnits(units))),
    signal,
  );
  const earlierReport = unit !== undefined && solved.result && (await site.readReport().catch(() => null));
  if (earlierReport) {
    const kept = devicesOf(rig).filter((device) => device.unit !== unit);
    solved.report = withKeptDevices(
      solved.report,
      earlierReport,
      kept.flatMap((device) => [device.name, device.unit]),
    );
  }
  const page = reportPage(
    solved.report,
    capture.devices.sensors.map(({ name }) => name),
  );
  if (solved.result) {
    await site.saveCalibration({ ...solved.result, report: solved.report, reportPage: page });
    await site.acceptCapture();
  } else {
    await writeFilesAtomically({ [site.path('capture-unsolved/report.html')]: page });
  }
  return { ...solved, page };
}

/** Refuses a scan that cannot begin. */
export function requireScannable(rig: Rig | null, units: UnitLink[]): Rig {
  if (!rig) throw new RefusedError('The room has not been calibrated yet.');
  requireUnitsOf({ ...rig, projectors: [] }, units, [], 'A scan needs every sensor.');
  const down = units.flatMap(downDevices).find(({ kind }) => kind === 'sensor');
  if (down) throw new RefusedError(`${describeFault(down)} A scan needs every sensor.`);
  return rig;
}

/** Builds the room again, without calibrating. */
export async function rescanSite(
  { site, units, room: earlier, onProgress, signal }: JobContext,
  rig: Rig,
): Promise<{ rig?: Rig; room: Room }> {
  onProgress('Scanning the room', 0);
  const { sensors } = await scanWithAll(units);
  for (const { name } of rig.sensors) requireDepthFrom(name, sensors);
  const scans = new Map(sensors.map(({ name, scan }) => [name, scan]));
  onProgress('Building the room', 0.5);
  const isImported = (await site.readReport().catch(() => null)) === null;
  const rebuilt = await withSolver((solver) => solver.rebuildRoom(rig, scans, earlier, isImported), signal);
  await site.save(rebuilt);
  return rebuilt;
}

function requireDepthFrom(name: string, scanned: CapturedSensor[]): void {
  const sensor = scanned.find((each) => each.name === name);
  const names = scanned.map((each) => each.name).join(', ');
  if (!sensor)
    throw new RefusedError(`The rig has a sensor named ${name}, and the units have ${names}. Calibrate again.`);
  if (!hasDepth(sensor))
    throw new RefusedError(
      `Sensor ${name} gave no usable depth, so the room stays as it was. Uncover it, and scan again.`,
    );
}
