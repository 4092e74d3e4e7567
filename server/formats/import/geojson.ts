import Flatbush from 'flatbush';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { boundsOf, clearance, type Outline, type Ring, signedArea } from '../../../shared/geometry/polygon.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { generateRoom } from '../../../shared/room/generate.js';
import { piecesOf, without, withoutIdleCorners } from '../../../shared/room/outlines.js';
import type { Room, Tag } from '../../../shared/room/room.js';
import { withTags } from '../../../shared/room/tags.js';
import { chooseRooms, type ListedRoom } from './choose-rooms.js';
import { checkSize, MAX_HEIGHT_M, METRES_PER_UNIT, type Reading, sidesOf, type Unit } from './conventions.js';
import { mapOf } from './map-coordinates.js';
import { parseAs } from './refusals.js';
import { parseDecimal } from './text-numbers.js';

const MAX_CORNERS = 5000;
const MAX_RINGS = 500;
const MAX_DEPTH = 8;
const USUAL_HEIGHT_M = 2.5;
const SAME_POINT_M = 1e-5;
const STRAIGHT_M = 1e-4;
const MAX_POLYGONS = 5000;
const MAX_NOTES = 8;
const PASSAGES = /^(walkway|corridor|stairs|steps|elevator|escalator|ramp|opentobelow|nonpublic|structure|parking)/;
const FLUSH_M = 1e-4;
const OPENINGS = { door: { sill: 0, height: 2 }, window: { sill: 0.9, height: 1.2 } };

const line = z.array(z.tuple([z.number(), z.number()], z.number()));
const children = z.array(z.unknown());
const nodeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('Polygon'), coordinates: z.array(line) }),
  z.object({ type: z.literal('MultiPolygon'), coordinates: z.array(z.array(line)) }),
  z.object({ type: z.literal('LineString'), coordinates: line.min(2) }),
  z.object({
    type: z.literal('Feature'),
    id: z.unknown().optional(),
    geometry: z.unknown(),
    properties: z.record(z.string(), z.unknown()).nullish(),
  }),
  z.object({ type: z.literal('FeatureCollection'), features: children }),
  z.object({ type: z.literal('GeometryCollection'), geometries: children }),
  z.object({ type: z.enum(['Point', 'MultiPoint', 'MultiLineString']) }),
]);

interface Shape {
  isPolygon: boolean;
  rings: number[][][];
  properties: Record<string, unknown>;
}

/** A room for each polygon, with walls on every ring. A line whose `kind` is door or window becomes one. */
export function roomFromGeoJson(json: object, reading: Reading): Room {
  const { path, notes } = reading;
  const given = shapesIn(json, path, {}, 0);
  const positions = given.flatMap(({ isPolygon, rings }) => (isPolygon ? rings.flat() : []));
  if (positions.length === 0) throw new InputError(`${path} has no polygon to make a room of.`);
  const map = mapOf(json, positions, reading);
  const listed = given
    .filter(({ isPolygon, rings }) => isPolygon && rings.length > 0)
    .map(({ rings, properties }) => ({
      ...describe(properties),
      outline: rings.map((ring) => ring.map(map.toMetres)),
      rings,
      properties,
    }));
  if (listed.length > MAX_POLYGONS)
    throw new InputError(`${path} has more than ${MAX_POLYGONS} polygons. Export one storey of it.`);
  const polygons = chooseRooms(listed, reading);
  const corners = polygons.flatMap(({ rings }) => rings.flat());
  if (corners.length > MAX_CORNERS || polygons.flatMap(({ rings }) => rings).length > MAX_RINGS)
    throw new InputError(
      `${path} is past the limit of ${MAX_CORNERS} corners and ${MAX_RINGS} rings. Simplify it, or choose one room with --room.`,
    );
  const toWorld = map.centredOn(corners);
  const outlines = polygons.map(({ rings }) => {
    const outline = rings.map((ring) => withoutIdleCorners(ring.map(toWorld), STRAIGHT_M));
    return checked(
      outline,
      path,
      (corner) => rings.flat().find((each) => String(toWorld(each)) === String(corner)) ?? corner,
    );
  });
  checkSize(sidesOf(outlines.flat(2).flatMap(([x, z]) => [x, 0, z])), reading);

  const heights = polygons.map(({ properties }) => heightOf(properties, map.metresPerUnit, reading));
  notes.splice(0, notes.length, ...[...new Set(notes)].slice(0, MAX_NOTES));
  const rooms = outlines
    .flatMap((whole, i) => withFlushHolesOpened(whole).map((outline) => ({ outline, floorY: 0, ceilingY: heights[i] })))
    .map((room, i) => ({ id: `room-${i + 1}`, ...room }));
  const room = generateRoom({ rooms, openings: [] });
  const lines = given
    .filter(({ isPolygon, properties }) => !isPolygon && ['', polygons[0].level].includes(describe(properties).level))
    .slice(0, MAX_CORNERS);
  const boxes = lines.flatMap(({ rings: [ring], properties }) => boxOfOpening(ring.map(toWorld), properties.kind));
  const { openings } = withTags(room, boxes).plan;
  return { ...room, plan: { rooms, openings: openings.map((opening) => ({ ...opening, source: 'label' })) } };
}

/** By the properties of IMDF and of OpenStreetMap's indoor tags. IMDF gives a name in each language. */
function describe(properties: Shape['properties']): Omit<ListedRoom, 'outline'> {
  const { name, alt_name, ref, id, level, level_id, category, indoor } = properties;
  const names = [name, alt_name, ref, id].flatMap((each) =>
    each && typeof each === 'object' ? Object.values(each) : each,
  );
  return {
    names: names.flatMap((each) => (each === undefined || each === null ? [] : String(each))),
    level: String(level ?? level_id ?? ''),
    isPassage: PASSAGES.test(String(category ?? indoor)),
  };
}

/** A number in the file's unit, or a text such as "2,7 m" or "9 ft". */
function heightOf({ height }: Shape['properties'], metresPerUnit: number, { options, notes }: Reading): number {
  if (options.height !== undefined || height === undefined || height === null) return options.height ?? USUAL_HEIGHT_M;
  const [, number = '', unit] = /^\s*([\d.,]+)\s*(m|cm|mm|in|ft)?\s*$/.exec(String(height)) ?? [];
  const metres = parseDecimal(number) * (unit ? METRES_PER_UNIT[unit as Unit] : metresPerUnit);
  if (metres >= 1 && metres <= MAX_HEIGHT_M) return metres;
  notes.push(
    `The height ${JSON.stringify(height).slice(0, 40)} cannot be used, since it is not between 1 and ${MAX_HEIGHT_M} m, so those walls are ${USUAL_HEIGHT_M} m high. Give their height with --height.`,
  );
  return USUAL_HEIGHT_M;
}

function shapesIn(json: unknown, path: string, properties: Shape['properties'], depth: number): Shape[] {
  if (json === null || json === undefined) return [];
  if (depth > MAX_DEPTH) throw new InputError(`${path} nests collections more than ${MAX_DEPTH} deep.`);
  const node = parseAs('GeoJSON', nodeSchema, json, path);
  switch (node.type) {
    case 'Polygon':
      return [{ isPolygon: true, rings: node.coordinates, properties }];
    case 'MultiPolygon':
      return node.coordinates.map((rings) => ({ isPolygon: true, rings, properties }));
    case 'LineString':
      return [{ isPolygon: false, rings: [node.coordinates], properties }];
    case 'Feature':
      return shapesIn(node.geometry, path, { id: node.id, ...node.properties }, depth + 1);
    case 'FeatureCollection':
      return node.features.flatMap((child) => shapesIn(child, path, properties, depth + 1));
    case 'GeometryCollection':
      return node.geometries.flatMap((child) => shapesIn(child, path, properties, depth + 1));
    default:
      return [];
  }
}

function boxOfOpening(ring: Ring, kind: unknown): Tag[] {
  if (kind !== 'door' && kind !== 'window') return [];
  const [[x0, z0], [x1, z1]] = [ring[0], ring[ring.length - 1]];
  const { sill, height } = OPENINGS[kind];
  const width = Math.hypot(x1 - x0, z1 - z0);
  if (width < SAME_POINT_M) return [];
  return [
    {
      name: kind,
      centre: [(x0 + x1) / 2, sill + height / 2, (z0 + z1) / 2],
      size: [width, height, 0.01],
      yaw: Math.atan2(z0 - z1, x1 - x0),
    },
  ];
}

/** `inFile` gives a corner as the file has it. */
function checked(outline: Outline, path: string, inFile: (corner: Vec2) => number[]): Outline {
  if (outline.some((ring) => ring.length < 3))
    throw new InputError(`${path} has a ring with fewer than three corners, which encloses nothing.`);
  const crossing = findCrossing(outline);
  if (crossing) {
    const [x, y] = inFile(crossing);
    throw new InputError(
      `${path} has a plan that crosses itself, at the wall from (${x}, ${y}). Walls must not intersect: put the corners in order.`,
    );
  }
  const [outer, ...holes] = outline;
  const isMisplaced = (hole: Ring): boolean =>
    hole.some((point) => clearance([outer], point) < -FLUSH_M) ||
    holes.some((other) => other !== hole && clearance([other], hole[0]) > SAME_POINT_M);
  if (holes.some(isMisplaced))
    throw new InputError(`${path} has a hole that is not inside its room. Separate rooms go in a MultiPolygon.`);
  return outline;
}

/** A pillar that stands against a wall is a notch in it. As a hole, it would have a wall that faces out of doors. */
function withFlushHolesOpened(outline: Outline): Outline[] {
  const [outer, ...holes] = outline;
  const touches = (hole: Ring): boolean =>
    outline.some((ring) => ring !== hole && hole.some((point) => Math.abs(clearance([ring], point)) < FLUSH_M));
  if (!holes.some(touches)) return [outline];
  const cuts = holes.map((hole) => (touches(hole) ? widened(hole, 2 * FLUSH_M) : hole));
  return piecesOf(without([outer], cuts).map((ring) => withoutIdleCorners(ring, STRAIGHT_M)));
}

/** Each corner moved outwards from both of its sides. */
function widened(ring: Ring, by: number): Ring {
  const outwards = Math.sign(signedArea(ring)) * by;
  const pushes = ring.map(([x, y], i): Vec2 => {
    const [nextX, nextY] = ring[(i + 1) % ring.length];
    const factor = outwards / Math.hypot(nextX - x, nextY - y);
    return [factor * (nextY - y), factor * (x - nextX)];
  });
  return ring.map(
    (corner, i) => corner.map((at, axis) => at + pushes[i][axis] + (pushes.at(i - 1) as Vec2)[axis]) as Vec2,
  );
}

/** The start of a wall that meets one that is not its neighbour. */
function findCrossing(outline: Outline): Vec2 | undefined {
  const edges = outline.flatMap((ring) => ring.map((from, i) => ({ ring, from, to: ring[(i + 1) % ring.length] })));
  const boxes = edges.map(({ from, to }) => boundsOf([[from, to]]));
  const index = new Flatbush(edges.length);
  for (const { min, max } of boxes) index.add(...min, ...max);
  index.finish();
  const sides = (a: Vec2, b: Vec2, c: Vec2, d: Vec2): number =>
    Math.sign(signedArea([a, b, c])) * Math.sign(signedArea([a, b, d]));
  const endsOn = (a: (typeof edges)[number], b: (typeof edges)[number]): boolean =>
    [a.from, a.to].some((end) => Math.abs(clearance([[b.from, b.to]], end)) < FLUSH_M);
  return edges.find((a, i) =>
    index.search(...boxes[i].min, ...boxes[i].max).some((k) => {
      const b = edges[k];
      if (k <= i || a.to === b.from || b.to === a.from) return false;
      const straddle = Math.max(sides(a.from, a.to, b.from, b.to), sides(b.from, b.to, a.from, a.to));
      // A pillar may touch a wall, but a ring may not touch itself.
      return a.ring === b.ring ? straddle <= 0 : straddle < 0 && !endsOn(a, b) && !endsOn(b, a);
    }),
  )?.from;
}
