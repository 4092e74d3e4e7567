import { proxy } from 'comlink';
import type { Clock } from '../shared/devices/clock.js';
import { RefusedError } from '../shared/errors.js';
import type { Rig } from '../shared/rig/rig.js';
import type { Room } from '../shared/room/room.js';
import { scanWithAll } from './capture/live-devices.js';
import { runCapture } from './capture/run-capture.js';
import type { Site } from './site/site.js';
import { stagesOnUnits, withSolver } from './solve/off-thread.js';
import type { SolvedSite } from './solve/solve-site.js';
import type { UnitLink } from './units/unit-link.js';

export interface JobContext {
  site: Site;
  units: UnitLink[];
  rig: Rig | null;
  room: Room | null;
  clock: Clock;
  onProgress(message: string, fraction: number): void;
}

const CAPTURE_SHARE = 0.85;

/** Captures, solves and saves. The capture is saved before it is solved; the rig and the room only if they are good. */
export async function calibrateSite({ site, units, rig, room, clock, onProgress }: JobContext): Promise<SolvedSite> {
  for (const kind of ['sensors', 'projectors'] as const) {
    if (!units.some(({ hello }) => hello[kind].length > 0))
      throw new RefusedError(`No connected unit has ${kind}. Start one with "roomlight unit".`);
  }
  const capture = await site.recordCapture((writer) =>
    runCapture({
      units,
      writer,
      clock,
      onProgress: (message, fraction) => onProgress(message, CAPTURE_SHARE * fraction),
    }),
  );
  onProgress('Solving lenses and positions, and building the room', CAPTURE_SHARE);
  const solved = await withSolver((solver) =>
    solver.solveSite({ ...capture, earlier: rig, earlierRoom: room }, proxy(stagesOnUnits(units))),
  );
  if (solved.result) {
    await site.save(solved.result);
    await site.acceptCapture();
  }
  return solved;
}

/** Builds the room again with the rig as it is. */
export async function rescanSite({ site, units, rig, room: earlier, onProgress }: JobContext): Promise<Room> {
  if (!rig) throw new RefusedError('The room has not been calibrated yet.');
  const absent = rig.sensors.filter(
    ({ name }) => !units.some(({ hello }) => hello.sensors.some((sensor) => sensor.name === name)),
  );
  if (absent.length > 0)
    throw new RefusedError(
      `A scan needs every sensor, and ${absent.map(({ name }) => name).join(', ')} is not connected.`,
    );
  onProgress('Scanning the room', 0);
  const scans = new Map((await scanWithAll(units)).map(({ name, scan }) => [name, scan]));
  onProgress('Building the room', 0.5);
  const room = await withSolver((solver) => solver.buildRoom(rig, scans, earlier));
  await site.save({ room });
  return room;
}
