import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { boundsOf } from '../../../shared/geometry/polygon.js';
import { groupBy, median } from '../../../shared/math/statistics.js';
import { addScaled, normalize, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import { rectangle } from '../../../shared/room/outlines.js';
import { chooseLevel } from './choose-rooms.js';
import type { Reading } from './conventions.js';
import {
  type LabelledBox,
  type LabelledFlat,
  type LabelledScan,
  longerAxis,
  MAX_SHAPES,
  MIN_SIDE_M,
  uprightBox,
} from './labelled-shapes.js';
import { parseAs } from './refusals.js';
import { footprintOfWalls, roomsBetweenWalls } from './thin-walls.js';

const MAX_CORNERS = 500;
const SEAT_HEIGHT_M = 0.45;
const OBJECT_LABELS = new Map([
  ['table', 'TABLE'],
  ['sofa', 'COUCH'],
  ['chair', 'COUCH'],
  ['bed', 'BED'],
  ['storage', 'STORAGE'],
]);

const numbers = z.array(z.number());
const elementSchema = z.object({
  category: z.union([z.string(), z.record(z.string(), z.unknown()).transform((one) => Object.keys(one)[0])]).nullish(),
  dimensions: numbers.min(2),
  // Some apps write the matrix as four columns.
  transform: z.preprocess((given) => (Array.isArray(given) ? given.flat() : given), numbers.length(16)),
  polygonCorners: z.array(numbers.min(2)).max(MAX_CORNERS).nullish(),
  curve: z.unknown().optional(),
  story: z.number().nullish(),
  attributes: z.unknown().optional(),
});
const elements = z.array(elementSchema).max(MAX_SHAPES).nullish();
const roomSchema = z.object({
  walls: elements,
  doors: elements,
  windows: elements,
  openings: elements,
  floors: elements,
  objects: elements,
});
const scanSchema = roomSchema.extend({ rooms: z.array(roomSchema).max(100).nullish() });
type Element = z.infer<typeof elementSchema>;
type Kind = keyof z.infer<typeof roomSchema>;

/** The shapes of a `CapturedRoom`, or of a `CapturedStructure` that joins several, from Apple's RoomPlan. */
export function parseRoomPlan(json: unknown, reading: Reading): LabelledScan {
  const { path, notes } = reading;
  const scan = parseAs('a RoomPlan scan', scanSchema, json, path);
  // A structure lists everything once for the whole, and again in each of its rooms.
  const all = (kind: Kind): Element[] =>
    scan[kind]?.length ? scan[kind] : (scan.rooms ?? []).flatMap((room) => room[kind] ?? []).slice(0, MAX_SHAPES);
  const levelOf = ({ story }: Element): string => String(story ?? 0);
  const storeys = [...groupBy(all('walls'), levelOf)].map(([level, walls]) => {
    const middles = walls.map(({ transform }): Vec2 => [transform[12], transform[14]]);
    return { names: [], level, outline: [rectangle(boundsOf([middles]))] };
  });
  if (storeys.length === 0) throw new InputError(`${path} has no walls. Scan the room again, along each of its walls.`);
  const [{ level }] = chooseLevel(storeys, reading);
  const chosen = (kind: Kind): Element[] => all(kind).filter((each) => storeys.length === 1 || levelOf(each) === level);
  const flatsOf = (kind: Kind, label: string): LabelledFlat[] => chosen(kind).flatMap((each) => flatOf(each, label));

  const walls = flatsOf('walls', 'WALL_FACE');
  const given = flatsOf('floors', 'FLOOR');
  if (chosen('walls').some(({ curve }) => curve)) notes.push('A curved wall was taken as straight.');
  const floorY = median(
    (given.length > 0 ? given : walls).map(({ corners }) => Math.min(...corners.map(([, y]) => y))),
  );
  // A floor without corners is only the rectangle around the room.
  const isOutlined = given.length > 0 && chosen('floors').every(({ polygonCorners }) => polygonCorners?.length);
  const footprint = isOutlined
    ? given.map(({ corners }) => corners.map(([x, , z]): Vec2 => [x, z]))
    : footprintOfWalls([...walls, ...flatsOf('openings', '')]);
  const openings = [
    ...flatsOf('doors', 'DOOR_FRAME'),
    ...flatsOf('openings', 'DOOR_FRAME'),
    ...flatsOf('windows', 'WINDOW_FRAME'),
  ];
  const { outlines, faces } = roomsBetweenWalls(footprint, walls, openings);
  if (outlines.length === 0) throw new InputError(`${path} has too few walls to enclose a floor. Scan the whole room.`);
  return {
    flats: faces,
    boxes: chosen('objects').flatMap(boxOf),
    mesh: null,
    floors: outlines.map((outline) => ({ outline, floorY })),
  };
}

const columnsOf = ({ transform }: Element): Vec3[] => [0, 4, 8, 12].map((at) => transform.slice(at, at + 3) as Vec3);

function flatOf(element: Element, label: string): LabelledFlat[] {
  const [width, height] = element.dimensions;
  const [x, y, normal, centre] = columnsOf(element);
  if (!(Math.min(width, height) >= MIN_SIDE_M && Math.hypot(...normal) > 0)) return [];
  const given = element.polygonCorners ?? [];
  const ring = given.length >= 3 ? given : rectangle({ min: [-width / 2, -height / 2], max: [width / 2, height / 2] });
  const corners = ring.map(([u, v]) => addScaled(addScaled(centre, x, u), y, v));
  return [{ label, corners, normal: normalize(normal), longAxis: longerAxis(corners, [x, y]) }];
}

function boxOf(element: Element): LabelledBox[] {
  const { category, dimensions, attributes } = element;
  if (!dimensions.slice(0, 3).every((side) => side >= MIN_SIDE_M) || dimensions.length < 3) return [];
  const [x, y, front, centre] = columnsOf(element);
  const label = OBJECT_LABELS.get(category ?? '') ?? 'OTHER';
  const box = { ...uprightBox(centre, [x, y, front], dimensions), label };
  const isStool = /"ChairBackType":"missing"/.test(JSON.stringify(attributes ?? {}));
  if ((label !== 'COUCH' && label !== 'BED') || isStool) return [box];
  const seatY = centre[1] - box.size[1] / 2 + SEAT_HEIGHT_M;
  return [{ ...box, seat: { y: seatY, front: normalize([front[0], 0, front[2]]) } }];
}
