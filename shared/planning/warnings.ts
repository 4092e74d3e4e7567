import { groupBy, sum } from '../math/statistics.js';
import type { Problem } from '../rig/report.js';
import { MAX_REACH_HEIGHT_M } from '../room/reach.js';
import { metres, percent } from '../words.js';
import type { Plan, Spot } from './assess.js';
import { chainOf, LINK_M2, MIN_CONTRAST, RELIEF_SHARE, solidAngleOf } from './criteria.js';
import { type PlanDraft, type UnitPose, unitName } from './planned-rig.js';
import { MAX_UNITS } from './request.js';
import type { Survey } from './survey.js';

type Figures = Omit<Plan, 'problems'>;

const MAX_DAZZLED = 0.5;
const MIN_HEADS_TRACKED = 0.5;
/** Less than this of a surface is the corner of a picture, and not worth a warning. */
const TOO_FAR = { areaM2: 0.5, share: 0.05 };
const MOST_SURFACES_NAMED = 4;
const MIN_PLAYABLE_FLOOR = 0.8;

/** What would go wrong with a plan, in calibrating it or in playing. */
export const warningsOf = (survey: Survey, draft: PlanDraft, spots: Spot[], figures: Figures): Problem[] => [
  ...calibrationProblems(spots, draft.poses),
  ...rangeProblems(survey, draft, spots, figures),
  ...playProblems(draft, figures),
];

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

function rangeProblems({ space }: Survey, { request }: PlanDraft, spots: Spot[], { rangesM }: Figures): Problem[] {
  const areaOf = (some: Spot[]): number => sum(some.map(({ areaM2 }) => areaM2));
  const inReach = spots.filter(
    ({ point, surface }) =>
      request.on.some((label) => label === surface.label) && point[1] - space.floorY <= MAX_REACH_HEIGHT_M,
  );
  const far = [...groupBy(inReach, ({ surface }) => surface.id)]
    .map(([id, all]) => ({ id, areaM2: areaOf(all.filter(({ cover }) => cover === 'tooFar')), ofM2: areaOf(all) }))
    .filter(({ areaM2, ofM2 }) => areaM2 > Math.max(TOO_FAR.areaM2, TOO_FAR.share * ofM2))
    .sort((a, b) => b.areaM2 - a.areaM2);
  if (far.length === 0) return [];
  const named = far.slice(0, MOST_SURFACES_NAMED).map(({ id, areaM2 }) => `${areaM2.toFixed(1)} m² of ${id}`);
  return [
    warning(
      'too-far-for-touch',
      [],
      `Some of what is lit is too far from every sensor to be touched: ${named.join(', ')}${far.length > named.length ? ' and more' : ''}.`,
      `This sensor tells touches up to ${metres(rangesM.touch)} away, and feet up to ${metres(rangesM.foot)}. Games still show pictures there. For touches, move a unit nearer or add one.`,
    ),
  ];
}

function playProblems({ request, poses }: PlanDraft, { coverage, lux, dazzled, headsTracked }: Figures): Problem[] {
  const problems: Problem[] = [];
  // With a number of units given, a part of the floor is what was asked for.
  if (!request.units && request.on.includes('floor') && coverage.floor.playable < MIN_PLAYABLE_FLOOR)
    problems.push(
      warning(
        'floor-unplayable',
        [],
        `Only ${percent(coverage.floor.playable)} of the floor is playable${poses.length === MAX_UNITS ? `, since a plan has at most ${MAX_UNITS} units` : ''}.`,
        'Choose a shorter throw or a sensor with more range, allow more places to hang, or tag part of the room as keep-out.',
      ),
    );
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
        'Hang the units higher if there is room, or plan for the floor alone.',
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
