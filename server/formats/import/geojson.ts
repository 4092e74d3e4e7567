import Flatbush from 'flatbush';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { boundsOf, clearance, type Outline, type Ring, signedArea } from '../../../shared/geometry/polygon.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { generateRoom } from '../../../shared/room/generate.js';
import { piecesOf, without } from '../../../shared/room/outlines.js';
import type { Room, Tag } from '../../../shared/room/room.js';
import { withTags } from '../../../shared/room/tags.js';
import { describeIssue } from '../../../shared/validation.js';
import { checkSize, type ImportOptions, METRES_PER_UNIT } from './conventions.js';

const MAX_CORNERS = 5000;
const MAX_RINGS = 500;
const MAX_DEPTH = 8;
const USUAL_HEIGHT_M = 2.5;
const SAME_POINT_M = 1e-5;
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
export function roomFromGeoJson(json: unknown, path: string, options: ImportOptions): Room {
  const factor = METRES_PER_UNIT[options.units ?? 'm'];
  const shapes = shapesIn(json, path, {}, 0).map((shape) => ({
    ...shape,
    rings: shape.rings.map((ring) => ring.map(([x, y]): Vec2 => [factor * x, 0 - factor * y])),
  }));
  const polygons = shapes.filter(({ isPolygon, rings }) => isPolygon && rings.length > 0);
  if (polygons.length === 0) throw new InputError(`${path} has no polygon to make a room of.`);
  const corners = polygons.flatMap(({ rings }) => rings.flat());
  if (corners.length > MAX_CORNERS || polygons.flatMap(({ rings }) => rings).length > MAX_RINGS)
    throw new InputError(
      `${path} is past the limit of ${MAX_CORNERS} corners and ${MAX_RINGS} rings. Simplify it first.`,
    );
  const outlines = polygons.map(({ rings }) => checked(rings.map(withoutIdleCorners), path, factor));
  checkSize(
    corners.flatMap(([x, z]) => [x, 0, z]),
    path,
    options,
  );

  const rooms = outlines
    .flatMap((whole, i) => {
      const stated = factor * Number(polygons[i].properties.height);
      const ceilingY = options.height ?? (stated >= 1 && stated <= 30 ? stated : USUAL_HEIGHT_M);
      return withFlushHolesOpened(whole).map((outline) => ({ outline, floorY: 0, ceilingY }));
    })
    .map((room, i) => ({ id: `room-${i + 1}`, ...room }));
  const room = generateRoom({ rooms, openings: [] });
  const { openings } = withTags(room, shapes.slice(0, MAX_CORNERS).flatMap(boxOfOpening)).plan;
  return { ...room, plan: { rooms, openings: openings.map((opening) => ({ ...opening, source: 'label' })) } };
}

function shapesIn(json: unknown, path: string, properties: Shape['properties'], depth: number): Shape[] {
  if (json === null || json === undefined) return [];
  if (depth > MAX_DEPTH) throw new InputError(`${path} nests collections more than ${MAX_DEPTH} deep.`);
  const parsed = nodeSchema.safeParse(json);
  if (!parsed.success) throw new InputError(`${path} is not valid GeoJSON: ${describeIssue(parsed.error)}`);
  const node = parsed.data;
  switch (node.type) {
    case 'Polygon':
      return [{ isPolygon: true, rings: node.coordinates, properties }];
    case 'MultiPolygon':
      return node.coordinates.map((rings) => ({ isPolygon: true, rings, properties }));
    case 'LineString':
      return [{ isPolygon: false, rings: [node.coordinates], properties }];
    case 'Feature':
      return shapesIn(node.geometry, path, node.properties ?? {}, depth + 1);
    case 'FeatureCollection':
      return node.features.flatMap((child) => shapesIn(child, path, properties, depth + 1));
    case 'GeometryCollection':
      return node.geometries.flatMap((child) => shapesIn(child, path, properties, depth + 1));
    default:
      return [];
  }
}

function boxOfOpening({
  isPolygon,
  rings: [ring],
  properties: { kind },
}: Omit<Shape, 'rings'> & { rings: Ring[] }): Tag[] {
  if (isPolygon || (kind !== 'door' && kind !== 'window')) return [];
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

/** Without repeats, or corners in the middle of a straight wall. */
function withoutIdleCorners(ring: Ring): Ring {
  const gap = (a: Vec2, b: Vec2): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const distinct = ring.filter((point, i) => gap(point, ring[(i + 1) % ring.length]) > SAME_POINT_M / 100);
  return distinct.filter((point, i) => {
    const [before, after] = [
      distinct[(i + distinct.length - 1) % distinct.length],
      distinct[(i + 1) % distinct.length],
    ];
    return gap(before, point) + gap(point, after) > gap(before, after) * (1 + 1e-8);
  });
}

function checked(outline: Outline, path: string, factor: number): Outline {
  if (outline.some((ring) => ring.length < 3))
    throw new InputError(`${path} has a ring with fewer than three corners, which encloses nothing.`);
  const crossing = findCrossing(outline);
  if (crossing) {
    const [x, y] = [crossing[0], -crossing[1]].map((value) => Number((value / factor).toFixed(2)));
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
  return piecesOf(without([outer], cuts).map(withoutIdleCorners));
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
