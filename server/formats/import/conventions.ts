import { InputError } from '../../../shared/errors.js';
import { boxAround } from '../../../shared/geometry/mesh.js';
import { clamp } from '../../../shared/math/scalar.js';
import type { Vec3 } from '../../../shared/math/vec3.js';

export const METRES_PER_UNIT = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };
export type Unit = keyof typeof METRES_PER_UNIT;

/** What the user says about a file. What is left out is metres and +Y up, and is checked for being so. */
export interface ImportOptions {
  units?: Unit;
  up?: 'y' | 'z';
  /** Of a floor plan's walls, in metres. */
  height?: number;
  /** The name or the number of one room, in a file of several. */
  room?: string;
  /** One storey, in a file of several. */
  level?: string;
}

/** One file on its way in. */
export interface Reading {
  path: string;
  options: ImportOptions;
  /** What the user should know about the result: what was moved, guessed or left out. */
  notes: string[];
}

export const MAX_SIDE_M = 100;
const MIN_SIDE_M = 0.8;
export const MAX_HEIGHT_M = 30;
/** Beyond this, single precision no longer holds a millimetre. */
const MAX_DISTANCE_M = 2000;
const UNIT_NAMES: Record<Unit, string> = {
  m: 'metres',
  cm: 'centimetres',
  mm: 'millimetres',
  in: 'inches',
  ft: 'feet',
};
const USUAL = { heightM: [2.2, 3.6], lengthM: [3, 12] };
/** A unit that makes a room this many times too high or too low is not worth suggesting. */
const MAX_ODDNESS = Math.log(1.7);
/** A room that is this high, and no more than `longest` times as long, is far more often a living room in feet. */
const ROOM_IN_FEET = { minHeight: 6.9, longest: 3 };

/** How far a room of these sides is from a usual one. A model is judged by its height, and a plan by its length. */
function oddnessOf([x, y, z]: Vec3): number {
  const [size, [low, high]] = y > 0 ? [Math.min(y, z), USUAL.heightM] : [Math.max(x, z), USUAL.lengthM];
  return Math.abs(Math.log(size / clamp(size, low, high)));
}

const describeSides = (sides: number[]): string =>
  `${sides
    .filter((side) => side > 0)
    .map((side) => Number(side.toPrecision(3)))
    .join(' by ')} m`;

/** Refuses what cannot be a room, and names the unit in which it would be one. `sides` are metres, and a plan's y is 0. */
export function checkSize(sides: Vec3, { path, options: { units }, notes }: Reading): void {
  const stated = `${path} measures ${describeSides(sides)}`;
  const others = (Object.keys(METRES_PER_UNIT) as Unit[])
    .filter((unit) => unit !== (units ?? 'm'))
    .map((unit) => {
      const resized = sides.map((side) => (side * METRES_PER_UNIT[unit]) / METRES_PER_UNIT[units ?? 'm']) as Vec3;
      return { unit, resized, oddness: oddnessOf(resized) };
    })
    .filter(({ resized }) => Math.max(...resized) <= MAX_SIDE_M && Math.max(...resized) >= MIN_SIDE_M)
    .sort((a, b) => a.oddness - b.oddness)
    .filter(({ oddness }, i, all) => i === 0 || oddness < Math.min(MAX_ODDNESS, all[0].oddness + MAX_ODDNESS / 2));
  const advice = others
    .map(
      ({ unit, resized }) =>
        `If it is in ${UNIT_NAMES[unit]}, add --units ${unit}, which makes it ${describeSides(resized)}.`,
    )
    .join(' ');
  const longest = Math.max(...sides);
  const height = Math.min(sides[1], sides[2]);
  if (!(longest <= MAX_SIDE_M) || height > MAX_HEIGHT_M)
    throw new InputError(
      `${stated}, and the limit is ${MAX_SIDE_M} m across and ${MAX_HEIGHT_M} m high. ${advice || 'Cut it down to one room.'}`,
    );
  if (longest < MIN_SIDE_M)
    throw new InputError(`${stated}, which is too small for a room. ${advice || 'Check --units.'}`);
  const isDoubtful = height > 0 && oddnessOf(sides) > MAX_ODDNESS && others[0]?.oddness < MAX_ODDNESS / 2;
  if (!isDoubtful || units === 'm') return;
  if (!units && height >= ROOM_IN_FEET.minHeight && longest <= ROOM_IN_FEET.longest * height)
    throw new InputError(`${stated}, which is very high for a room. ${advice} If it is right as it is, add --units m.`);
  notes.push(`${stated}, which is an unusual height for a room. ${advice}`);
}

export function sidesOf(points: ArrayLike<number>): Vec3 {
  const { min, max } = boxAround(points);
  return max.map((value, axis) => value - min[axis]) as Vec3;
}

/** Changes the points themselves, since a cloud's are many. */
export function toMetresYUp(points: Float32Array | Float64Array, { units = 'm', up = 'y' }: ImportOptions): void {
  const factor = METRES_PER_UNIT[units];
  for (let i = 0; i < points.length; i += 3) {
    const y = points[i + 1];
    const z = points[i + 2];
    points[i] *= factor;
    points[i + 1] = factor * (up === 'y' ? y : z);
    points[i + 2] = factor * (up === 'y' ? z : -y);
  }
}

/** What to subtract from a box of points in metres. It is zero unless they are far from the origin, as a surveyor's are. */
export function shiftToOrigin({ min, max }: { min: Vec3; max: Vec3 }, { path, notes }: Reading): Vec3 {
  if (Math.max(...[...min, ...max].map(Math.abs)) <= MAX_DISTANCE_M) return [0, 0, 0];
  const shift: Vec3 = [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2];
  notes.push(
    `${path} lies far from its origin, so the room was moved to the origin. Its middle was at x ${shift[0].toFixed(2)}, y ${shift[1].toFixed(2)}, z ${shift[2].toFixed(2)} m, with Y up.`,
  );
  return shift;
}

/** For formats that state their own units and axes. */
export function requireOwnConventions(kind: string, { path, options }: Reading): void {
  if ((options.units ?? 'm') !== 'm' || options.up === 'z')
    throw new InputError(`${path} is ${kind}, which has units and axes of its own. Leave out --units and --up.`);
}
