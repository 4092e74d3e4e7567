import { describe, expect, it } from 'vitest';
import { clearance } from '../geometry/polygon.js';
import { seededRandom } from '../math/random.js';
import { distance } from '../math/vec3.js';
import { boxRoom } from '../room/box-room.js';
import { Coverage } from '../room/coverage.js';
import { generateRoom } from '../room/generate.js';
import { worldToSurface } from '../room/room.js';
import { sampleRoom } from '../room/samples.js';
import { withTags } from '../room/tags.js';
import { virtualRig } from '../room/virtual-rig.js';
import { gameRoom } from './game-room.js';

const open = (room, { obstacles = [], seed = 1, ...venue } = {}) =>
  gameRoom(
    { room, rig: null, ...venue },
    { obstacles: () => obstacles, players: () => [], random: seededRandom(seed) },
  );

function spots(room, query, count = 200) {
  const found = Array.from({ length: count }, () => room.findSpot(query));
  expect(found).not.toContain(null);
  return found;
}

/** Pearson's statistic, in standard deviations above what chance gives. */
function surprise(counts, areas) {
  const [total, area] = [counts, areas].map((values) => values.reduce((a, b) => a + b));
  const chiSquared = counts.reduce(
    (sum, count, i) => sum + (count - (total * areas[i]) / area) ** 2 / ((total * areas[i]) / area),
    0,
  );
  return (chiSquared - (counts.length - 1)) / Math.sqrt(2 * (counts.length - 1));
}

describe('random mapping is uniform by area', () => {
  const outline = [
    [
      [0, 0],
      [6, 0],
      [6, 2],
      [3, 2],
      [3, 5],
      [0, 5],
    ],
    [
      [1, 1],
      [2, 1],
      [2, 2],
      [1, 2],
    ],
  ];
  const room = generateRoom({ rooms: [{ id: 'room-1', outline, floorY: 0, ceilingY: 2 }], openings: [] });

  it.each([1, 2, 3])('over every square metre of an L-shaped room with a pillar (seed %i)', (seed) => {
    const counts = new Map();
    for (const { surface, position, normal } of spots(open(room, { seed }), { radius: 0 }, 12000)) {
      const key = `${surface} ${position.map((value, axis) => Math.floor(value + 0.5 * normal[axis]))}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect(counts.size).toBe(2 * 20 + 2 * (22 + 4));
    expect(surprise([...counts.values()], Array(counts.size).fill(1))).toBeLessThan(3.5);
  });

  it('also when a query narrows the search', () => {
    const counts = Array(5).fill(0);
    for (const { position } of spots(open(boxRoom([8, 3, 8])), { near: [1, 0, 1], maxDistance: 1 }, 5000))
      counts[Math.floor(5 * distance(position, [1, 0, 1]))]++;
    expect(surprise(counts, [1, 3, 5, 7, 9])).toBeLessThan(3.5);
  });
});

describe('semantic mapping', () => {
  const living = sampleRoom('living-room');

  it('keeps to the label, the height and the outline', () => {
    for (const spot of spots(open(living), { on: 'wall', height: [1, 1.2], radius: 0.3 })) {
      const surface = living.surfaces.find(({ id }) => id === spot.surface);
      expect(surface.label).toBe('wall');
      expect(Math.abs(spot.position[1] - 1.1)).toBeLessThanOrEqual(0.1);
      expect(clearance(surface.outline, worldToSurface(surface, spot.position))).toBeGreaterThanOrEqual(0.3 - 1e-9);
    }
  });

  it('keeps from under a table and clear of entities', () => {
    const obstacles = [{ position: [1, 0, 0], radius: 1 }];
    for (const { position } of spots(open(living, { obstacles }), { on: 'floor', radius: 0.05 }, 1000)) {
      expect(Math.abs(position[0] + 1.1) > 0.275 || Math.abs(position[2] - 0.25) > 0.5).toBe(true);
      expect(distance(position, [1, 0, 0])).toBeGreaterThanOrEqual(1.05);
    }
  });

  it('follows tags: in one, and never in keep-out or fragile unless asked', () => {
    const tag = (name, x) => ({ name, centre: [x, 0, 0], size: [2, 1, 4], yaw: 0 });
    const room = open(withTags(boxRoom([6, 2.5, 4]), [tag('keep-out', -2), tag('fragile', 0), tag('rug', 2)]));
    const lowest = (query) => Math.min(...spots(room, { on: 'floor', ...query }).map(({ position }) => position[0]));
    expect(lowest({})).toBeGreaterThan(1.1);
    expect(lowest({ tag: 'fragile' })).toBeCloseTo(-0.9, 0);
    expect(lowest({ tag: 'fragile' })).toBeGreaterThan(-0.9);
    expect(lowest({ reachable: true })).toBeGreaterThan(1.1);
    expect(lowest({ tag: 'rug' })).toBeGreaterThanOrEqual(1);
  });

  it('is lit by default, and sensed and low enough when it must be touched', () => {
    const all = virtualRig(living);
    const rig = { projectors: all.projectors.slice(0, 1), sensors: all.sensors.slice(0, 1) };
    const [room, coverage] = [open(living, { rig }), new Coverage(living, rig)];
    expect(spots(room, {}).every(({ position, normal }) => coverage.isLit(position, normal))).toBe(true);
    expect(spots(room, { lit: false }).some(({ position, normal }) => !coverage.isLit(position, normal))).toBe(true);
    const touchable = spots(room, { reachable: true, lit: false });
    expect(touchable.every(({ position, normal }) => coverage.isSensed(position, normal) && position[1] < 2)).toBe(
      true,
    );
  });

  it('prefers what the designer scores highly, and never what they refuse', () => {
    const score = ({ position: [x, , z] }) => (z > 0 ? Number.NEGATIVE_INFINITY : x);
    const found = spots(open(boxRoom([4, 2.5, 4])), { on: 'floor', score }, 50);
    expect(found.every(({ position }) => position[2] <= 0)).toBe(true);
    expect(found.reduce((sum, { position }) => sum + position[0], 0) / 50).toBeGreaterThan(1.4);
  });

  it('gives no place, and the reason, rather than a default', () => {
    const room = open(boxRoom([2, 2.5, 2]), { obstacles: [{ position: [0, 0, 0], radius: 3 }] });
    for (const [query, reason] of [
      [{ on: 'table' }, /no table/],
      [{ radius: 2 }, /large enough/],
      [{ on: 'floor' }, /free of entities/],
      [{ tag: 'rug' }, /tagged rug/],
    ]) {
      expect(room.findSpot(query)).toBeNull();
      expect(room.whyNoSpot(query)).toMatch(reason);
    }
    expect(room.whyNoSpot({ free: false })).toBeNull();
  });
});

describe('user-constrained mapping and queries', () => {
  const hall = open(sampleRoom('pillared-hall'));
  const player = { id: 1, head: [1.5, 1.7, 1.6] };
  const level = ({ position }) => Math.hypot(position[0] - 1.5, position[2] - 1.6);

  it('goes near, away from and within reach of a player', () => {
    expect(Math.max(...spots(hall, { on: 'floor', near: player, maxDistance: 0.5 }).map(level))).toBeLessThanOrEqual(
      0.5,
    );
    expect(
      Math.min(...spots(hall, { on: 'floor', awayFrom: [player], minDistance: 3 }).map(level)),
    ).toBeGreaterThanOrEqual(3);
    const reached = spots(hall, { withinReachOf: player });
    expect(reached.every((spot) => level(spot) <= 0.8 && spot.position[1] <= 2)).toBe(true);
    expect(reached.some(({ normal }) => normal[0] === -1)).toBe(true);
  });

  it('keeps out of a pillar’s shadow', () => {
    const isShadowed = ({ position: [x, , z] }) => x > 2.2 && Math.abs(z - 1.6) / (x - 1.5) < 0.25 / 0.65;
    expect(spots(hall, { on: 'wall' }).some(isShadowed)).toBe(true);
    expect(spots(hall, { on: 'wall', inViewOf: player }).some(isShadowed)).toBe(false);
    expect(
      [
        [4, 1.7, 1.6],
        [4, 1.7, 0],
      ].map((point) => hall.hasLineOfSight(player, point)),
    ).toEqual([false, true]);
  });

  it('casts rays, and says what is at a point', () => {
    const hit = hall.raycast([5, 2, 0], [0, -3, 0]);
    expect(hit).toMatchObject({
      distance: expect.closeTo(1.26),
      surface: expect.stringMatching(/^table/),
      label: 'table',
    });
    expect(hit.normal[1]).toBeCloseTo(1);
    expect(hall.whatIsAt(hit)).toMatchObject({ surface: hit.surface, lit: true, reachable: true, tags: [] });
    expect(hall.raycast([5, 2, 0], [0, -1, 0], 1)).toBeNull();
    expect(hall.whatIsAt([0, 1, 0])).toMatchObject({ surface: null, lit: false });
  });
});

it('lets players add, move and remove things, on surfaces only', () => {
  const things = [{ id: 7, kind: 'vase', position: [0, 0.75, 0], radius: 0.1 }];
  const garden = open(boxRoom([4, 2.5, 4]), { arrangements: [{ name: 'garden', things }] }).arrangement('garden');
  const flower = garden.add('flower', { position: [1, 0.03, 1] });
  expect(flower).toMatchObject({ id: 8, position: [1, 0, 1], surface: 'floor-1' });
  expect([garden.add('flower', [1.05, 0, 1]), garden.add('flower', [0, 1, 0]), garden.move(8, [1.99, 0, 0])]).toEqual([
    null,
    null,
    null,
  ]);
  expect(garden.move(8, [0, 1, -2]).surface).toMatch(/wall/);
  expect([garden.thingAt([1, 0, 1]), garden.thingAt([0.1, 1, -2]).id]).toEqual([null, 8]);
  garden.remove(8);
  expect(garden.things).toEqual([]);
});

it.each(['fragile', 'keep-out'])('keeps arranged things and paths out of what is tagged %s', (name) => {
  const things = [{ id: 1, kind: 'vase', position: [0, 0, 0], radius: 0.1 }];
  const tagged = withTags(boxRoom([4, 2.5, 4]), [{ name, centre: [0, 0, 0], size: [1, 1, 1], yaw: 0 }]);
  const room = open(tagged, { arrangements: [{ name: 'garden', things }] });
  const garden = room.arrangement('garden');
  expect([garden.things, garden.add('flower', [0.55, 0, 0])]).toEqual([[], null]);
  expect(garden.add('flower', [0.65, 0, 0])).not.toBeNull();
  const corners = room.findPath([-1.5, 0, 0], [1.5, 0, 0]);
  expect(Math.max(...corners.map(({ position }) => Math.abs(position[2])))).toBeGreaterThan(0.5);
});

it('puts nothing on the floor under what is tagged as furniture', () => {
  const room = open(
    withTags(boxRoom([4, 2.5, 4]), [{ name: 'furniture', centre: [0, 0.4, 0], size: [2, 0.8, 2], yaw: 0 }]),
  );
  expect(spots(room, { on: 'floor' }).filter(({ position: [x, , z] }) => Math.abs(x) < 1 && Math.abs(z) < 1)).toEqual(
    [],
  );
});
