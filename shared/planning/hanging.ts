import { boundsOf } from '../geometry/polygon.js';
import { degrees } from '../math/scalar.js';
import { maxBy } from '../math/statistics.js';
import { addScaled, dot, scale, UP, type Vec3 } from '../math/vec3.js';
import { type Surface, worldToSurface } from '../room/room.js';
import { metres } from '../words.js';
import type { UnitPose } from './planned-rig.js';
import type { Survey } from './survey.js';

/** A level measurement to the projector's lens: square to a wall, or along it from its left end. */
export interface Tape {
  wall: string;
  kind: 'from' | 'along';
  metres: number;
  /** Where the tape starts. */
  start: Vec3;
}

/** A unit's place and aim, as someone on a ladder measures them. */
export interface Hanging {
  /** Two, or none in a room without walls. */
  tapes: Tape[];
  heightM: number;
  /** The wall that it faces most squarely, and how far it is turned to the left of that. */
  facing: { wall: string; leftDegrees: number } | null;
  /** Down from level. */
  projectorDegrees: number;
  sensorDegrees: number;
}

/** Two tapes fix a place well only if their walls are at least 45° apart. */
const MAX_PARALLEL = Math.SQRT1_2;
/** A tape that would pass the wall's end, or through something, counts as this much longer. */
const AWKWARD_M = 50;
const SHORT_OF_WALL_M = 0.2;

export function hangingOf(survey: Survey, { position, yaw, pitch, sensorPitch }: UnitPose): Hanging {
  const gapTo = ({ normal, offset }: Surface): number => dot(normal, position) - offset;
  const walls = survey.walls.filter((wall) => gapTo(wall) > 0);
  const effortOf = (wall: Surface): number => {
    const { min, max } = boundsOf(wall.outline);
    const [u] = worldToSurface(wall, position);
    const reach = Math.max(0, gapTo(wall) - SHORT_OF_WALL_M);
    const isAwkward = u < min[0] || u > max[0] || survey.cast(position, scale(wall.normal, -1), reach);
    return gapTo(wall) + (isAwkward ? AWKWARD_M : 0);
  };
  const easiest = (among: Surface[]): Surface | undefined => maxBy(among, (wall) => -effortOf(wall));
  const tapeFrom = (wall: Surface): Tape => ({
    wall: wall.id,
    kind: 'from',
    metres: gapTo(wall),
    start: addScaled(position, wall.normal, -gapTo(wall)),
  });
  const tapeAlong = (wall: Surface): Tape => {
    const along = worldToSurface(wall, position)[0] - boundsOf(wall.outline).min[0];
    return { wall: wall.id, kind: 'along', metres: along, start: addScaled(position, wall.uAxis, -along) };
  };
  const first = easiest(walls);
  const second = first && easiest(walls.filter(({ normal }) => Math.abs(dot(normal, first.normal)) < MAX_PARALLEL));
  const turnFrom = ({ normal }: Surface): number => {
    const turn = yaw - Math.atan2(normal[0], normal[2]);
    return Math.round(degrees(Math.atan2(Math.sin(turn), Math.cos(turn)))) || 0;
  };
  // Of walls that are parallel, the nearest.
  const faced = maxBy(walls, (wall) => -Math.abs(turnFrom(wall)) - effortOf(wall) / 10);
  return {
    tapes: first ? [tapeFrom(first), second ? tapeFrom(second) : tapeAlong(first)] : [],
    heightM: dot(position, UP) - survey.space.floorY,
    facing: faced ? { wall: faced.id, leftDegrees: turnFrom(faced) } : null,
    projectorDegrees: Math.round(degrees(pitch)),
    sensorDegrees: Math.round(degrees(sensorPitch)),
  };
}

export const HANGING_HEADINGS = ['Unit', 'Lens is', 'Height', 'Faces', 'Projector', 'Sensor'];

/** A unit's row of the hanging sheet, under `HANGING_HEADINGS`. */
export function hangingRow({ name, position, yaw, hanging }: UnitPose & { name: string; hanging: Hanging }): string[] {
  const { tapes, heightM, facing, projectorDegrees, sensorDegrees } = hanging;
  const turn = (left: number): string =>
    left === 0 ? 'squarely' : `${Math.abs(left)}° ${left > 0 ? 'left' : 'right'}`;
  const tilt = (down: number): string => (down === 0 ? 'level' : `${Math.abs(down)}° ${down > 0 ? 'down' : 'up'}`);
  const place = tapes.map(({ wall, kind, metres: length }) =>
    kind === 'from' ? `${metres(length)} from ${wall}` : `${metres(length)} right of its left end`,
  );
  return [
    name,
    place.join(', ') || `at x ${metres(position[0])}, z ${metres(position[2])}`,
    metres(heightM),
    facing ? `${facing.wall}, ${turn(facing.leftDegrees)}` : `-Z, ${turn(Math.round(degrees(yaw)))}`,
    tilt(projectorDegrees),
    tilt(sensorDegrees),
  ];
}
