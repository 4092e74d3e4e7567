import { InputError } from '../../../shared/errors.js';
import { boundsOf, clearance, type Outline } from '../../../shared/geometry/polygon.js';
import { groupBy, maxBy, sum } from '../../../shared/math/statistics.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { areaOfPiece } from '../../../shared/room/outlines.js';
import { MAX_SIDE_M, type Reading } from './conventions.js';

/** One room of a file that may hold a whole building. */
export interface ListedRoom {
  /** What `--room` may call it, the most readable first. */
  names: string[];
  level: string;
  /** In metres: an outer ring, then its holes. */
  outline: Outline;
  /** A corridor or a stairwell, which nobody would choose to play in. */
  isPassage?: boolean;
}

const MOST_LISTED = 12;

const areaOf = ({ outline }: ListedRoom): number => (outline.length > 0 ? areaOfPiece(outline) : 0);

function fits(rooms: ListedRoom[]): boolean {
  const { min, max } = boundsOf(rooms.flatMap(({ outline }) => outline));
  return Math.max(max[0] - min[0], max[1] - min[1]) <= MAX_SIDE_M;
}

/** The rooms that make one site: those that the user names, or else one storey, or its largest room if that is too wide. */
export function chooseRooms<R extends ListedRoom>(all: R[], reading: Reading): R[] {
  const { path, options, notes } = reading;
  const describe = (room: R): string =>
    `${all.indexOf(room) + 1} (${[room.names[0], `${areaOf(room).toFixed(0)} m²`].filter(Boolean).join(', ')})`;
  const listOf = (rooms: R[]): string =>
    rooms
      .toSorted((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MOST_LISTED)
      .map(describe)
      .join(', ');
  if (options.room !== undefined) {
    const wanted = options.room.trim().toLowerCase();
    const named = all.filter(
      ({ names, level }) => names.some((name) => name.toLowerCase() === wanted) && level === (options.level ?? level),
    );
    const room = maxBy(named, areaOf) ?? all[Number(wanted) - 1];
    if (!room) throw new InputError(`${path} has no room "${options.room}". Its largest rooms are: ${listOf(all)}.`);
    if (named.length > 1)
      notes.push(`${named.length} rooms have that name, so the largest was taken: ${listOf(named)}.`);
    return [room];
  }
  const storey = chooseLevel(all, reading);
  const isTooWide = !fits(storey);
  if (!isTooWide && !areStacked(storey)) return storey;
  const usable = storey.filter((room) => fits([room]));
  // With nothing that fits, it is the units that are wrong.
  if (usable.length === 0) return storey;
  const largest = maxBy(usable, (room) => areaOf(room) / (room.isPassage ? 1e6 : 1)) as R;
  const cause = isTooWide ? `span more than ${MAX_SIDE_M} m` : 'lie on top of each other';
  notes.push(
    `The ${storey.length} rooms ${cause}, so only room ${describe(largest)} was imported. Choose another with --room and its name or number. The largest are: ${listOf(usable.filter(({ isPassage }) => !isPassage))}.`,
  );
  return [largest];
}

export function chooseLevel<R extends ListedRoom>(all: R[], { path, options, notes }: Reading): R[] {
  const levels = groupBy(all, ({ level }) => level);
  const list = [...levels.keys()].slice(0, MOST_LISTED).join(', ');
  if (options.level !== undefined) {
    const asked = levels.get(options.level);
    if (!asked)
      throw new InputError(
        `${path} has no level "${options.level}". ${list ? `Its levels are: ${list}.` : 'Leave out --level.'}`,
      );
    return asked;
  }
  const largest = maxBy(levels.values(), (rooms) => sum(rooms.map(areaOf))) ?? [];
  if (levels.size > 1)
    notes.push(
      `${path} has ${levels.size} levels, and level ${largest[0].level} was taken. Choose with --level: ${list}.`,
    );
  return largest;
}

/** Sample files put all their rooms at the origin. */
function areStacked(rooms: ListedRoom[]): boolean {
  const isCovered = (room: ListedRoom): boolean => {
    const { min, max } = boundsOf(room.outline);
    const middle: Vec2 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    return (
      clearance(room.outline, middle) > 0 &&
      rooms.some((other) => other !== room && clearance(other.outline, middle) > 0)
    );
  };
  return 2 * rooms.filter(isCovered).length > rooms.length;
}
