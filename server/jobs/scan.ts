import type { CapturedSensor } from '../../calibration/capture.js';
import { hasDepth } from '../../calibration/quality/check-views.js';
import { RefusedError } from '../../shared/errors.js';
import { describeFault } from '../../shared/protocol/faults.js';
import type { Rig } from '../../shared/rig/rig.js';
import { downDevices } from '../units/device-faults.js';
import { requireUnitsOf } from '../units/needed-units.js';
import type { UnitLink } from '../units/unit-link.js';
import { scanWithAll } from './capture/live-devices.js';
import type { JobContext } from './job.js';
import { withSolver } from './solve/off-thread.js';

/** Refuses a scan that cannot begin. */
export function requireScannable(rig: Rig | null, units: UnitLink[]): Rig {
  if (!rig) throw new RefusedError('The room has not been calibrated yet.');
  requireUnitsOf({ ...rig, projectors: [] }, units, [], 'A scan needs every sensor.');
  const down = units.flatMap(downDevices).find(({ kind }) => kind === 'sensor');
  if (down) throw new RefusedError(`${describeFault(down)} A scan needs every sensor.`);
  return rig;
}

/** Builds the room again, without calibrating. */
export async function rescanSite({ model, units, onProgress, signal }: JobContext, rig: Rig): Promise<void> {
  onProgress('Scanning the room', 0);
  const { sensors } = await scanWithAll(units);
  for (const { name } of rig.sensors) requireDepthFrom(name, sensors);
  const scans = new Map(sensors.map(({ name, scan }) => [name, scan]));
  onProgress('Building the room', 0.5);
  const isImported = (await model.site.readReport().catch(() => null)) === null;
  const rebuilt = await withSolver(
    (solver) => solver.rebuildRoom(rig, scans, model.remembered.room, isImported),
    signal,
  );
  await model.commit(() => rebuilt);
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
