import { unproject } from '../geometry/lens.js';
import { rotate } from '../math/rotation.js';
import { groupBy, quantile, sum } from '../math/statistics.js';
import { addScaled, normalize, type Vec3 } from '../math/vec3.js';
import type { Problem } from '../rig/report.js';
import { Coverage } from '../room/coverage.js';
import { areaOf } from '../room/outlines.js';
import type { PlanRoom, Room } from '../room/room.js';
import { canDazzle, chainOf, LINK_M2, RELIEF_SHARE, shadingArea, solidAngleOf } from './criteria.js';
import { lensOfProjector } from './hardware.js';
import { projectorPoseOf, rigOf, type UnitPose, unitName } from './planned-rig.js';
import { PLAYED_LABELS, type PlanRequest, type PlayedLabel } from './request.js';
import { type Probe, Survey } from './survey.js';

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
  problems: Problem[];
}

/** What reaches one probe. `pixelMm` and `lux` are of the nearest projector, and 0 in the dark. */
export interface Spot extends Probe {
  /** The indices of units. */
  lights: number[];
  sensors: number[];
  pixelMm: number;
  lux: number;
}

const MOST_FLOOR_PROBES = 7000;
const FINEST_M = 0.07;
const WORST_SHARE = 0.05;
const UNMET_M = 3;
/** White against the room's light. Below this, colours wash out. */
export const MIN_CONTRAST = 3;
const MAX_DAZZLED = 0.5;
const MIN_HEADS_TRACKED = 0.5;

export const isPlayable = ({ lights, sensors }: Spot): boolean => lights.length > 0 && sensors.length > 0;
const areaOfAll = (parts: { areaM2: number }[]): number => sum(parts.map(({ areaM2 }) => areaM2));
const shareOf = <T extends { areaM2: number }>(parts: T[], test: (part: T) => boolean): number =>
  areaOfAll(parts.filter(test)) / (areaOfAll(parts) || 1);

/** The survey on which plans are judged. It is finer than the search's, and serves any number of plans. */
export const surveyOf = (room: Room, space: PlanRoom): Survey =>
  new Survey(room, space, Math.max(FINEST_M, Math.sqrt(areaOf(space.outline) / MOST_FLOOR_PROBES)));

/** Judges units by the same coverage that games are placed by. */
export function assess(survey: Survey, poses: UnitPose[], request: PlanRequest): { plan: Plan; spots: Spot[] } {
  const { width, height, lumens } = request.projector;
  const coverage = new Coverage(survey.room, rigOf(poses, request));
  const indexOf = new Map(poses.map((_, i) => [unitName(i), i]));
  const unitsOf = (covers: { name: string }[]): number[] => covers.map(({ name }) => indexOf.get(name) ?? 0);
  const spots = survey.probes.map(({ point, surface, sides, areaM2 }): Spot => {
    const covers = coverage.projectorsAt(point, surface.normal);
    const pixelM = covers[0]?.pixelM ?? 0;
    const lux = pixelM && lumens / (width * height * pixelM ** 2);
    const sensors = unitsOf(coverage.sensorsAt(point, surface.normal));
    return { point, surface, sides, areaM2, lights: unitsOf(covers), sensors, pixelMm: 1000 * pixelM, lux };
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
    units: poses.map((pose, i) => ({ name: unitName(i), ...pose, lookAt: lookAtOf(survey, pose, request) })),
    coverage: Object.fromEntries(shares),
    pixelMm: spread('pixelMm', 1 - WORST_SHARE),
    lux: { ...spread('lux', WORST_SHARE), ambient: request.ambientLux },
    headsTracked: shareOf(survey.eyes, ({ point }) => coverage.seesHeadAt(point)),
    dazzled: shareOf(survey.eyes, ({ point }) =>
      unitsOf(coverage.beamsThrough(point)).some((unit) => canDazzle(poses[unit].position, point)),
    ),
    shadowM2: sum(shadows) / (areaOfAll(byLabel.get('floor') ?? []) || 1),
  };
  return { plan: { ...figures, problems: [...calibrationProblems(spots, poses), ...playProblems(figures)] }, spots };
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

const warning = (code: string, units: number[], message: string, remedy: string): Problem => ({
  code,
  severity: 'warn',
  devices: units.map(unitName),
  message,
  remedy,
});

function calibrationProblems(spots: Spot[], poses: UnitPose[]): Problem[] {
  const overlaps = poses.map(() => poses.map(() => 0));
  const views = poses.map(() => new Map<unknown, number>());
  for (const { lights, sensors, point, surface, areaM2 } of spots)
    for (const unit of sensors) {
      for (const other of sensors) if (lights.includes(unit) || lights.includes(other)) overlaps[unit][other] += areaM2;
      if (!lights.includes(unit)) continue;
      views[unit].set(
        surface,
        (views[unit].get(surface) ?? 0) + solidAngleOf(point, surface.normal, areaM2, poses[unit].position),
      );
    }
  const flat = [...poses.keys()].filter(
    (unit) => !(Math.max(0, ...views[unit].values()) < (1 - RELIEF_SHARE) * sum(views[unit].values())),
  );
  const loose = chainOf(poses.length, (a, b) => overlaps[a][b]).flatMap(({ unit, areaM2 }) =>
    areaM2 < LINK_M2 ? unit : [],
  );
  const names = (units: number[]): string => units.map(unitName).join(', ');
  return [
    warning(
      'little-relief',
      flat,
      `Nearly all that the sensor sees of its picture is one flat surface, for ${names(flat)}.`,
      'Stand a box or a chair in each of those pictures while you calibrate.',
    ),
    warning(
      'little-overlap',
      loose,
      `There is less than ${LINK_M2} m² of overlap to join ${names(loose)} to ${unitName(0)} and its neighbours.`,
      'Calibration needs that overlap. Move the units nearer together, or add one between them.',
    ),
  ].filter(({ devices }) => devices.length > 0);
}

function playProblems({ lux, dazzled, headsTracked }: Omit<Plan, 'problems'>): Problem[] {
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const problems: Problem[] = [];
  if (lux.median > 0 && lux.median < (MIN_CONTRAST - 1) * lux.ambient)
    problems.push(
      warning(
        'washed-out',
        [],
        `The pictures give ${Math.round(lux.median)} lux against the room’s ${lux.ambient}, so they will look pale.`,
        'Dim the room, or choose brighter projectors.',
      ),
    );
  if (dazzled > MAX_DAZZLED)
    problems.push(
      warning(
        'dazzling',
        [],
        `A beam can shine in a player’s eyes on ${percent(dazzled)} of the floor.`,
        'Hang the units higher, or aim them further down.',
      ),
    );
  if (headsTracked < MIN_HEADS_TRACKED)
    problems.push(
      warning(
        'heads-unseen',
        [],
        `Heads are tracked over only ${percent(headsTracked)} of the floor.`,
        'Games on the floor do not mind. For pictures that follow the viewer, plan for the walls too, or add a unit.',
      ),
    );
  return problems;
}
