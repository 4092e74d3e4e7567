import type { Sensed } from '../devices/depth-precision.js';
import { unproject } from '../geometry/lens.js';
import { rotate } from '../math/rotation.js';
import { groupBy, quantile, sum } from '../math/statistics.js';
import { addScaled, normalize, type Vec3 } from '../math/vec3.js';
import type { Problem } from '../rig/report.js';
import { Coverage } from '../room/coverage.js';
import { type Cover, coverAt } from '../room/covers.js';
import { areaOf } from '../room/outlines.js';
import type { Room } from '../room/room.js';
import { rangesOf, SENSOR_MAKES } from '../room/sensor-makes.js';
import { canDazzle, shadingArea } from './criteria.js';
import { type Hanging, hangingOf } from './hanging.js';
import { lensOfProjector } from './hardware.js';
import { type PlanDraft, projectorPoseOf, rigOf, type UnitPose, unitName } from './planned-rig.js';
import { PLAYED_LABELS, type PlanRequest, type PlayedLabel } from './request.js';
import { type Probe, Survey, spaceOf } from './survey.js';
import { warningsOf } from './warnings.js';

/** Each from 0 to 1, by area. */
export interface Shares {
  lit: number;
  sensed: number;
  playable: number;
}

export interface PlannedUnit extends UnitPose {
  name: string;
  /** Where the middle of its picture falls. */
  lookAt: Vec3;
  hanging: Hanging;
}

/** What some units would make of a room. */
export interface Plan {
  units: PlannedUnit[];
  /** The floor and the walls are always there, and tables and seats if the room has them. */
  coverage: Record<'floor' | 'wall', Shares> & Partial<Record<PlayedLabel, Shares>>;
  /** On the playable part of the surfaces that matter. A twentieth of it is worse than `worst`. */
  pixelMm: { median: number; worst: number };
  lux: { median: number; worst: number; ambient: number };
  /** The shares of the free floor where a player's head is tracked, and where a beam can dazzle them. */
  headsTracked: number;
  dazzled: number;
  /** The playable area that one player's shadow takes, on average, with no other projector to fill it. */
  shadowM2: number;
  /** How far from a sensor each thing is sensed. */
  rangesM: Record<Sensed, number>;
  problems: Problem[];
}

/** What reaches one probe. `pixelMm` and `lux` are of the nearest projector, and 0 in the dark. */
export interface Spot extends Probe {
  /** The indices of units. */
  lights: number[];
  sensors: number[];
  cover: Cover;
  pixelMm: number;
  lux: number;
}

const MOST_FLOOR_PROBES = 7000;
const FINEST_M = 0.07;
const WORST_SHARE = 0.05;
const UNMET_M = 3;

const isPlayable = ({ cover }: Spot): boolean => cover === 'playable';
const areaOfAll = (parts: { areaM2: number }[]): number => sum(parts.map(({ areaM2 }) => areaM2));
const shareOf = <T extends { areaM2: number }>(parts: T[], test: (part: T) => boolean): number =>
  areaOfAll(parts.filter(test)) / (areaOfAll(parts) || 1);

/** The survey on which plans are judged. It is finer than the search's, and serves any number of plans. */
export function surveyOf(room: Room, spaceId?: string): Survey {
  const space = spaceOf(room, spaceId);
  return new Survey(room, space, Math.max(FINEST_M, Math.sqrt(areaOf(space.outline) / MOST_FLOOR_PROBES)));
}

export interface Assessment {
  plan: Plan;
  spots: Spot[];
}

/** Judges units by the same coverage that games are placed by. */
export function assess(survey: Survey, draft: PlanDraft): Assessment {
  const { poses, request } = draft;
  const { width, height, lumens } = request.projector;
  const coverage = new Coverage(survey.room, rigOf(draft));
  const indexOf = new Map(poses.map((_, i) => [unitName(i), i]));
  const unitsOf = (covers: { name: string }[]): number[] => covers.map(({ name }) => indexOf.get(name) ?? 0);
  const spots = survey.probes.map(({ point, surface, sides, areaM2 }): Spot => {
    const covers = coverage.projectorsAt(point, surface.normal);
    const pixelM = covers[0]?.pixelM ?? 0;
    const lux = pixelM && lumens / (width * height * pixelM ** 2);
    const sensors = unitsOf(coverage.sensorsAt(point, surface.normal));
    const cover = coverAt(coverage, point, surface.normal);
    return { point, surface, sides, areaM2, lights: unitsOf(covers), sensors, cover, pixelMm: 1000 * pixelM, lux };
  });
  const byLabel = groupBy(spots, ({ surface }) => surface.label);
  const shares = PLAYED_LABELS.filter((label, i) => i < 2 || byLabel.has(label)).map((label) => {
    const all = byLabel.get(label) ?? [];
    const [lit, sensed] = [
      shareOf(all, ({ lights }) => lights.length > 0),
      shareOf(all, ({ sensors }) => sensors.length > 0),
    ];
    return [label, { lit, sensed, playable: shareOf(all, isPlayable) }];
  });
  const played = request.on.flatMap((label) => byLabel.get(label) ?? []).filter(isPlayable);
  const spread = (key: 'pixelMm' | 'lux', worst: number): { median: number; worst: number } => {
    const values = played.map((spot) => spot[key]);
    return { median: quantile(values, 0.5) || 0, worst: quantile(values, worst) || 0 };
  };
  const shadows = played.map(({ lights, point, areaM2 }) =>
    lights.length > 1 ? 0 : areaM2 * shadingArea(poses[lights[0]].position, point, survey.space.floorY),
  );
  const figures = {
    units: poses.map((pose, i) => ({
      name: unitName(i),
      ...pose,
      lookAt: lookAtOf(survey, pose, request),
      hanging: hangingOf(survey, pose),
    })),
    coverage: Object.fromEntries(shares),
    pixelMm: spread('pixelMm', 1 - WORST_SHARE),
    lux: { ...spread('lux', WORST_SHARE), ambient: request.ambientLux },
    headsTracked: shareOf(survey.eyes, ({ point }) => coverage.seesHeadAt(point)),
    dazzled: shareOf(survey.eyes, ({ point }) =>
      unitsOf(coverage.beamsThrough(point)).some((unit) => canDazzle(poses[unit].position, point)),
    ),
    shadowM2: sum(shadows) / (areaOfAll(byLabel.get('floor') ?? []) || 1),
    rangesM: rangesOf(SENSOR_MAKES[request.sensor]),
  };
  return { plan: { ...figures, problems: warningsOf(survey, draft, spots, figures) }, spots };
}

function lookAtOf(survey: Survey, pose: UnitPose, { projector }: PlanRequest): Vec3 {
  const middle = unproject(lensOfProjector(projector), (projector.width - 1) / 2, (projector.height - 1) / 2) as Vec3;
  const direction = normalize(rotate(projectorPoseOf(pose).rotation, middle));
  return addScaled(
    pose.position,
    direction,
    survey.cast(pose.position, direction, Number.POSITIVE_INFINITY)?.distance ?? UNMET_M,
  );
}
