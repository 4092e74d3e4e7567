import type { CapturedDevices } from '../../calibration/capture.js';
import { solveRig } from '../../calibration/solve-rig.js';
import type { UnitStages } from '../../calibration/stages.js';
import type { View } from '../../shared/rig/observations.js';
import { type CalibrationReport, type Problem, verdictOf } from '../../shared/rig/report.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { buildRoom } from '../scene/build-room.js';
import { placeInWorld } from '../scene/world-frame.js';

export interface SolveInput {
  devices: CapturedDevices;
  views: View[];
  /** What went wrong while capturing. */
  problems?: Problem[];
  /** The site's present rig, whose world and lenses carry over. */
  earlier: Rig | null;
  earlierRoom?: Room | null;
}

export interface SolvedSite {
  report: CalibrationReport;
  /** Null when the verdict is `fail`. */
  result: { rig: Rig; room: Room } | null;
}

/** From views to rig and room. A live room and a saved capture both go through here. */
export async function solveSite(
  { devices, views, problems = [], earlier, earlierRoom = null }: SolveInput,
  stages?: UnitStages,
): Promise<SolvedSite> {
  const knownLenses = new Map(earlier?.projectors.map(({ name, lens }) => [name, lens]));
  const { rig: solved, report } = await solveRig(devices, views, { stages, knownLenses });
  report.problems.push(...problems);
  report.verdict = verdictOf(report.problems);
  if (!solved) return { report, result: null };
  const scans = new Map(devices.sensors.map(({ name, scan }) => [name, scan]));
  const rig = placeInWorld(solved, scans, earlier);
  return { report, result: { rig, room: await buildRoom(rig, scans, earlierRoom) } };
}
