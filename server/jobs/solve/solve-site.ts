import type { CapturedDevices } from '../../../calibration/capture.js';
import { problem } from '../../../calibration/quality/problems.js';
import { solveRig } from '../../../calibration/solve-rig.js';
import type { UnitStages } from '../../../calibration/stages.js';
import type { Lens } from '../../../shared/geometry/lens.js';
import type { View } from '../../../shared/rig/observations.js';
import { type CalibrationReport, type Problem, verdictOf } from '../../../shared/rig/report.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { installersTags } from '../../../shared/room/tags.js';
import { type ModelRoom, modelRoom, type RoomInput } from './model-room.js';

/** What a site knew before this calibration. Its world, its surfaces' ids and its lenses carry over. */
export interface SiteMemory {
  rig: Rig | null;
  room: Room | null;
  lenses: Map<string, Lens>;
}

export interface SolveInput {
  devices: CapturedDevices;
  views: View[];
  /** What went wrong while capturing. */
  problems: Problem[];
  memory: SiteMemory;
  /** Solves this unit alone, and keeps the rest of the remembered rig exactly as it is. */
  onlyUnit?: string;
}

export interface SolvedSite {
  report: CalibrationReport;
  /** Null when the verdict is `fail`. */
  result: { rig: Rig; room: Room } | null;
}

/**
 * From views to rig and room. A live room and a saved capture both go through here. `modelElsewhere` builds the
 * room on another thread, while this one judges the rig.
 */
export async function solveSite(
  { devices, views, problems, memory, onlyUnit }: SolveInput,
  stages?: UnitStages,
  modelElsewhere?: ModelRoom,
): Promise<SolvedSite> {
  const others = <T extends { unit: string }>(all: T[] = []): T[] =>
    all.filter(({ unit }) => onlyUnit !== undefined && unit !== onlyUnit);
  const kept: Rig = { sensors: others(memory.rig?.sensors), projectors: others(memory.rig?.projectors) };
  const inputFor = (solved: Rig): RoomInput => ({
    solved,
    devices,
    stripes: views.map(({ sensor, projector, depthless }) => ({ sensor, projector, depthless })),
    earlier: { rig: memory.rig, room: memory.room },
    isAnchored: kept.sensors.length + kept.projectors.length > 0,
  });
  let modelling: ReturnType<ModelRoom> | undefined;
  const onAdjusted = (rig: Rig): void => {
    modelling = modelElsewhere?.(inputFor(rig));
    // Nobody asks for the room of a rig that fails.
    modelling?.catch(() => {});
  };
  const { rig: solved, report } = await solveRig(devices, views, {
    stages,
    knownLenses: memory.lenses,
    kept,
    onAdjusted,
  });
  report.problems.push(...problems);
  const sharesASensor = memory.rig?.sensors.some((old) => devices.sensors.some(({ name }) => name === old.name));
  if (solved && installersTags(memory.room).length > 0 && !sharesASensor)
    report.problems.push(
      problem(
        'tags-adrift',
        'warn',
        [],
        'No sensor of this calibration knew the room before, so its tags may be misplaced.',
      ),
    );
  report.verdict = verdictOf(report.problems);
  if (!solved) return { report, result: null };
  const result = await (modelling ?? modelRoom(inputFor(solved)));
  if (result.rig.up === 'doubtful') {
    const message = 'The sensors see too little to be sure which way is up, so the room may lie on its side.';
    report.problems.push(problem('up-uncertain', 'warn', [], message));
    report.verdict = verdictOf(report.problems);
  }
  return { report, result };
}
