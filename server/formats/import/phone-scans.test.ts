import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../shared/errors.js';
import { clearance } from '../../../shared/geometry/polygon.js';
import { addScaled } from '../../../shared/math/vec3.js';
import { generateRoom } from '../../../shared/room/generate.js';
import { areaOf, rectangle } from '../../../shared/room/outlines.js';
import { roomSchema } from '../../../shared/room/schema.js';
import { middleOf } from '../../../shared/room/surface-frame.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';
import { cloudOn, plyOfCloud } from '../../../tests/harness/room-clouds.js';
import { scratchFolders } from '../../../tests/support/cli.js';
import { parsePcd } from './pcd.js';
import { readRoomFile } from './read-room.js';
import { ShapeBuilder } from './shape-builder.js';
import { textNumbers } from './text-numbers.js';

const folder = scratchFolders();
function read(name, contents, options) {
  const path = join(folder(), name);
  writeFileSync(path, ArrayBuffer.isView(contents) ? contents : JSON.stringify(contents));
  return readRoomFile(path, options);
}
const labelled = ({ surfaces }, label) => surfaces.filter((surface) => surface.label === label);
const areas = ({ plan }) => plan.rooms.map(({ outline }) => areaOf(outline));
const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));

/** Each wall has the floor before it, and none behind it. */
function expectWallsAroundFloor(room) {
  const floor = room.plan.rooms.flatMap(({ outline }) => outline);
  for (const wall of labelled(room, 'wall')) {
    const sides = [0.04, -0.04].map((ahead) => addScaled(middleOf(wall), wall.normal, ahead));
    expect(sides.map(([x, , z]) => clearance(floor, [x, z]) > 0)).toEqual([true, false]);
  }
}

// biome-ignore format: a plan
const L_SHAPE = [[0, 0], [5, 0], [5, 2], [3, 2], [3, 4], [0, 4]];
const sidesOf = (ring) => ring.map((from, i) => [from, ring[(i + 1) % ring.length]]);

describe('a RoomPlan scan', () => {
  const sheet = ([[x0, z0], [x1, z1]], height = 2.5) => {
    const width = Math.hypot(x1 - x0, z1 - z0);
    const [x, z] = [(x1 - x0) / width, (z1 - z0) / width];
    const centre = [(x0 + x1) / 2, height / 2 - 1.4, (z0 + z1) / 2];
    return { dimensions: [width, height, 0], transform: [x, 0, z, 0, 0, 1, 0, 0, -z, 0, x, 0, ...centre, 1] };
  };
  const walls = sidesOf(L_SHAPE).map((side) => sheet(side));

  it('with no floor gets the one that its walls enclose, however they are turned, faced and ordered', async () => {
    const turns = fc.double({ min: 0, max: 7, noNaN: true });
    const property = fc.asyncProperty(turns, fc.nat(63), fc.nat(5), async (angle, flips, first) => {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const sides = sidesOf(L_SHAPE.map(([x, z]) => [x * cos - z * sin, x * sin + z * cos]));
      const given = sides.map((side, i) => sheet((flips >> i) & 1 ? side.toReversed() : side));
      const room = await read('a.json', { walls: [...given.slice(first), ...given.slice(0, first)] });
      expect(areas(room)).toEqual(near([16]));
      expect(room.plan.rooms[0]).toMatchObject({ floorY: expect.closeTo(-1.4), ceilingY: expect.closeTo(1.1) });
      expectWallsAroundFloor(room);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('that is open on one side is closed there by the plan alone', async () => {
    const room = await read('a.json', { walls: walls.slice(1) });
    expect([areas(room), labelled(room, 'wall').length]).toEqual([near([16]), 5]);
  });

  it('of two rooms has a face of the wall and of the door between them in each', async () => {
    // biome-ignore format: a plan
    const [partition, door] = [sheet([[3, 0], [3, 2]]), sheet([[3, 0.5], [3, 1.3]], 2)];
    const room = await read('a.json', { rooms: [{ walls }, { walls: [partition], doors: [door] }] });
    expect(areas(room)).toEqual(near([11.9, 3.9], 1));
    expect(room.plan.openings.map(({ normal }) => normal[0]).sort()).toEqual(near([-1, 1]));
  });

  it('gives a sofa a seat in front of its backrest', async () => {
    const transform = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1.5, -0.95, 0.5, 1];
    const room = await read('a.json', {
      walls,
      objects: [{ category: { sofa: {} }, dimensions: [2, 0.9, 1], transform }],
    });
    expect(labelled(room, 'seat').map(middleOf)).toEqual([near([1.5, -0.95, 0.61])]);
  });
});

describe('an MRUK scene', () => {
  /** An L-shaped room with a table, as Unity has it. */
  const anchor = (label, Translation, Rotation, shape) => ({
    SemanticClassifications: [label],
    Transform: { Translation, Rotation },
    ...shape,
  });
  const inUnity = [
    anchor('FLOOR', [0, 0, 0], [270, 0, 0], { PlaneBoundary2D: L_SHAPE.map(([x, z]) => [x, -z]) }),
    ...sidesOf(L_SHAPE).map(([[x0, z0], [x1, z1]]) => {
      const half = Math.hypot(x1 - x0, z1 - z0) / 2;
      const yaw = (Math.atan2(z0 - z1, x1 - x0) * 180) / Math.PI;
      return anchor('WALL_FACE', [(x0 + x1) / 2, 1.3, (z0 + z1) / 2], [0, yaw, 0], {
        PlaneBounds: { Min: [-half, -1.3], Max: [half, 1.3] },
      });
    }),
    anchor('TABLE', [1, 0.7, 3], [270, 30, 0], { VolumeBounds: { Min: [-0.6, -0.3, -0.7], Max: [0.6, 0.3, 0] } }),
  ];
  const inUnreal = inUnity.map(
    ({
      Transform: {
        Translation: [x, y, z],
        Rotation: [pitch, yaw],
      },
      ...rest
    }) => {
      const { PlaneBounds: plane, PlaneBoundary2D: boundary, VolumeBounds: volume } = rest;
      return {
        ...rest,
        Transform: { Translation: [100 * z, 100 * x, 100 * y], Rotation: [pitch, yaw + 180, 0] },
        PlaneBounds: plane && { Min: plane.Min.map((side) => 100 * side), Max: plane.Max.map((side) => 100 * side) },
        PlaneBoundary2D: boundary?.map(([u, v]) => [-100 * u, 100 * v]),
        VolumeBounds: volume && { Min: [0, -60, -30], Max: [70, 60, 30] },
      };
    },
  );

  it.each([
    ['Unity', inUnity],
    ['Unreal', inUnreal],
  ])('from %s is the same room, and is not mirrored', async (CoordinateSystem, Anchors) => {
    const room = await read('a.json', { CoordinateSystem, Rooms: [{ Anchors }] });
    expect(areas(room)).toEqual(near([16]));
    expectWallsAroundFloor(room);
    const [table] = labelled(room, 'table');
    expect([...middleOf(table), table.areaM2, table.uAxis[2] / table.uAxis[0]]).toEqual(
      near([1, 0.7, -3, 0.72, 0.577]),
    );
  });

  it('whose rooms all lie at the origin gives one of them', async () => {
    const Rooms = ['Den', 'Office'].map((RoomLabel) => ({
      RoomLabel,
      Anchors: inUnity.slice(0, RoomLabel === 'Den' ? 8 : 7),
    }));
    expect((await read('a.json', { Rooms })).notes).toEqual([expect.stringMatching(/on top of each other.*--room/)]);
    expect(labelled(await read('a.json', { Rooms }, { room: 'office' }), 'table')).toEqual([]);
  });
});

describe('a plan', () => {
  const feature = (min, max, properties = {}) => ({
    type: 'Feature',
    properties,
    geometry: { type: 'Polygon', coordinates: [rectangle({ min, max })] },
  });
  const collection = (...features) => ({ type: 'FeatureCollection', features });

  it.each([
    ['in degrees', feature([151.2, -33.86], [151.2 + 4 / 92538, -33.86 + 3 / 110920])],
    ['on a grid', feature([500100, 5400200], [500104, 5400203])],
    [
      'of a web map',
      { ...feature([1e6, 8399738], [1e6 + 7.98, 8399743.995]), crs: { properties: { name: 'EPSG:3857' } } },
    ],
  ])('%s is laid out in metres around the origin', async (_, json) => {
    const { plan, notes } = await read('a.geojson', json);
    expect(plan.rooms[0].outline[0][2]).toEqual(near([2, -1.5]));
    expect(notes).toEqual([expect.stringMatching(/moved to the origin/)]);
  });

  it.each([
    ['2,7', 2.7, 0],
    ['9 ft', 2.743, 0],
    [270, 2.5, 1],
    ['tall', 2.5, 1],
    [0, 2.5, 1],
  ])('with the height %s has walls of %f m, and %i notes', async (height, metres, count) => {
    const { plan, notes } = await read('a.geojson', feature([0, 0], [4, 3], { height }));
    expect([plan.rooms[0].ceilingY, notes.length]).toEqual([expect.closeTo(metres), count]);
  });

  it('of a building gives one level, or one room of a level that is too wide', async () => {
    const building = collection(
      feature([0, 0], [4, 3], { level: 1 }),
      feature([4, 0], [9, 3], { level: 1 }),
      feature([0, 0], [90, 3], { level: 0, category: 'walkway' }),
      feature([150, 0], [158, 5], { level: 0, name: { en: 'Gym' } }),
    );
    expect(areas(await read('a.json', building))).toEqual([40]);
    expect(areas(await read('a.json', building, { level: '1' }))).toEqual([12, 15]);
    expect(areas(await read('a.json', building, { room: '2' }))).toEqual([15]);
    await expect(read('a.json', building, { room: 'Pool' })).rejects.toThrow(/no room "Pool".*4 \(Gym, 40 m²\)/);
  });
});

describe('a point cloud', () => {
  const table = { centre: [1, 0.37, 1], size: [1.2, 0.74, 0.8], yaw: 0.3, top: 'table', color: [9, 9, 9] };
  const outline = [rectangle({ min: [0, 0], max: [3.6, 3] })];
  const { mesh } = generateRoom({ rooms: [{ id: 'a', outline, floorY: 0, ceilingY: 2.4 }], openings: [] }, [table]);
  const points = cloudOn(mesh, 30_000, 0.004);
  const header = (count, data) =>
    `# .PCD v0.7\nFIELDS x y z t rgb\nSIZE 8 8 8 8 4\nTYPE F F F U F\nCOUNT 1 1 1 1 1\nWIDTH ${count}\nHEIGHT 1\nDATA ${data}\n`;
  function pcd(rows, data) {
    const head = Buffer.from(header(rows.length, data));
    const cells = rows.map((row) => [
      ...[...row, 0].map((value) => Buffer.from(new Float64Array([value]).buffer)),
      Buffer.from([3, 2, 1, 0]),
    ]);
    if (data === 'ascii')
      return Buffer.concat([head, Buffer.from(rows.map((row) => `${row.join(' ')} 0 66051\n`).join(''))]);
    if (data === 'binary') return Buffer.concat([head, ...cells.flat()]);
    const plain = Buffer.concat([0, 1, 2].flatMap((field) => cells.map((row) => row[field])));
    const runs = Array.from({ length: plain.length / 24 }, (_, i) => [23, ...plain.subarray(24 * i, 24 * i + 24)]);
    // The times and the colours repeat, so each is written once and then referred to.
    const repeats = (first, times) => [
      first.length - 1,
      ...first,
      ...Array(times)
        .fill([(first.length - 2) << 5, first.length - 1])
        .flat(),
    ];
    const packed = Buffer.from([
      ...runs.flat(),
      ...repeats(Array(8).fill(0), rows.length - 1),
      ...repeats([3, 2, 1, 0], rows.length - 1),
    ]);
    return Buffer.concat([head, Buffer.from(new Uint32Array([packed.length, 36 * rows.length]).buffer), packed]);
  }
  const rows = Array.from({ length: points.length / 3 }, (_, i) => [...points.subarray(3 * i, 3 * i + 3)]);

  it.each([
    ['as PLY', 'a.ply', () => plyOfCloud(points), []],
    [
      'with Z up and far from the origin',
      'a.pcd',
      () =>
        pcd(
          rows.map(([x, y, z]) => [x + 5e5, 54e5 - z, y + 300]),
          'binary',
        ),
      [/Z up/, /moved/],
    ],
  ])('%s gives its walls, floor and table', async (_, name, contents, notes) => {
    const room = await read(name, contents());
    expect(['wall', 'floor', 'ceiling', 'table'].map((label) => labelled(room, label).length)).toEqual([4, 1, 1, 1]);
    expect(areas(room)).toEqual(near([10.8], 0));
    expect(middleOf(labelled(room, 'table')[0])[1] - room.plan.rooms[0].floorY).toBeCloseTo(0.74, 1);
    expectWallsAroundFloor(room);
    expect(room.notes).toEqual(notes.map((note) => expect.stringMatching(note)));
  });

  const few = [[Number.NaN, 0, 0], [0, 0, 0], ...rows.slice(0, 120)];
  it.each(['ascii', 'binary', 'binary_compressed'])(
    'as %s PCD has its points and colours, unless it is damaged',
    (data) => {
      const whole = pcd(few, data);
      const cloud = parsePcd(whole, 'a');
      expect([...cloud.points].map((value, i) => value + cloud.origin[i % 3])).toEqual(near(few.slice(2).flat(), 5));
      expect([...cloud.colors.subarray(-3)]).toEqual([1, 2, 3]);
      expect(() => parsePcd(whole.subarray(0, -40), 'a')).toThrow(/cut off/);
      const property = fc.property(fc.nat(whole.length - 1), fc.nat(255), (at, value) => {
        try {
          return parsePcd(Buffer.from(whole).fill(value, at, at + 1), 'a').points.every(Number.isFinite);
        } catch (error) {
          return error instanceof InputError;
        }
      });
      fc.assert(property, { seed: 2, numRuns: 500 });
    },
  );

  it('past the limit is refused by its header', async () => {
    await expect(read('a.pcd', Buffer.from(header(4e7, 'binary')))).rejects.toThrow(/40000000 points, and the limit/);
  });

  it('in text has the numbers that JavaScript reads there', () => {
    const words = fc
      .tuple(fc.double({ min: -1e7, max: 1e7, noNaN: true }), fc.nat(12))
      .chain(([value, digits]) => fc.constantFrom(value.toFixed(digits), value.toExponential(digits)));
    const property = fc.property(
      words,
      (word) => textNumbers(Buffer.from(word), 0, new ShapeBuilder('a'))() === Number(word),
    );
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });
});

it.skipIf(!hasRecordedData).each([
  ['roomplan.json', 10, 29.1],
  ['mruk-unreal.json', 4, 12.4],
])('the recorded %s has %i walls around its floor of %f m²', async (name, walls, areaM2) => {
  const room = await readRoomFile(recorded(`room-files/${name}`));
  expect(roomSchema.safeParse(room).error).toBeUndefined();
  expect([labelled(room, 'wall').length, ...areas(room)]).toEqual([walls, expect.closeTo(areaM2, 1)]);
  expect(labelled(room, 'seat').length).toBeGreaterThan(2);
});
