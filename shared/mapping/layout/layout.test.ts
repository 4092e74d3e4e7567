import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { layoutJudge } from '../../../tests/harness/layout-judge.js';
import { boxRoom } from '../../room/box-room.js';
import { facesOf, generateRoom, meshOfFaces } from '../../room/generate.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from '../../room/samples.js';
import { withTags } from '../../room/tags.js';
import { virtualRig } from '../../room/virtual-rig.js';
import { FreeSpace } from '../free-space.js';
import { parseLayout } from './items.js';
import { Layout } from './layout.js';

const example = (name) =>
  parseLayout(JSON.parse(readFileSync(new URL(`../../../docs/layouts/${name}.json`, import.meta.url), 'utf8')), name);
const GROUPS = { onTop: ['tv', 'bowl', 'pillow', 'lamp'], under: ['basket'] };
const seeds = (count) => [...Array(count).keys()];
const layOut = (room, items, seed = 1) => Layout.generate(new FreeSpace(room, null), items, seed);
const validOf = ({ placed }) => placed.filter(({ valid }) => valid);
const yawOf = ({ quaternion }) => 2 * Math.atan2(quaternion[1], quaternion[3]);
const facing = (item, [x, , z]) => Math.cos(yawOf(item) - Math.atan2(x - item.position[0], z - item.position[2]));
const door = (x, z, normal) => ({ kind: 'door', centre: [x, 1, z], normal, width: 0.8, height: 2, source: 'label' });
const planned = (outline, openings = [], floorY = 0) =>
  generateRoom({ rooms: [{ id: 'room-1', outline, floorY, ceilingY: floorY + 2.5 }], openings });
const turned = (ring, angle) =>
  ring.map(([x, z]) => [x * Math.cos(angle) + z * Math.sin(angle), z * Math.cos(angle) - x * Math.sin(angle)]);
const L_SHAPE = [
  [0, 0],
  [7, 0],
  [7, 3],
  [4, 3],
  [4, 6],
  [0, 6],
];

describe('hard rules hold, or the item says which one blocked it', () => {
  it.each(SAMPLE_ROOM_NAMES)('in the %s', (name) => {
    const room = sampleRoom(name);
    const [space, judge] = [new FreeSpace(room, null), layoutJudge(room)];
    const crowd = [...example('treasure-hunt'), { name: 'pallet', on: 'floor', size: [0.9, 0.5, 0.7], count: 8 }];
    const arrangements = seeds(6).map((seed) => {
      const layout = Layout.generate(space, crowd, seed);
      expect(judge(layout.placed)).toEqual([]);
      expect(layout.placed).toHaveLength(38);
      expect(validOf(layout).length).toBeGreaterThan(20);
      for (const item of layout.placed)
        if (!item.valid) expect(item.reason).toMatch(/^It (is|overlaps|blocks|shuts|cannot) /);
      return JSON.stringify(layout.placed);
    });
    expect(new Set(arrangements).size).toBe(6);
    expect(JSON.stringify(Layout.generate(space, crowd, 0).placed)).toBe(arrangements[0]);
  });

  it('and the judge does notice what is wrong', () => {
    const judge = layoutJudge(sampleRoom('living-room'));
    const box = (x, z, size = [0.4, 0.6, 0.4]) => ({
      name: 'box',
      on: 'floor',
      valid: true,
      position: [x, size[1] / 2, z],
      quaternion: [0, 0, 0, 1],
      size,
    });
    expect(judge([box(0, 0), box(0.39, 0)])).toEqual(['box overlaps box']);
    expect(judge([box(0, -1.7)])).toContain('box is outside its surface');
    expect(judge([box(-1.1, 0.25)])).toEqual(['box overlaps the room']);
    expect(judge([box(1.6, 1.4)])).toEqual(['box is in a doorway']);
    expect(judge([box(0.5, 0, [0.2, 1, 3.6])])).toEqual(['a door is cut off']);
  });
});

describe('odd rooms', () => {
  const cube = (on, side = 0.3) => ({ name: on, on, size: [side, side, side] });

  it('puts desk items on desks, and on the floor when there is none', () => {
    expect(layOut(sampleRoom('l-shape'), [cube('desk')]).placed[0].position[1]).toBeGreaterThan(0.5);
    expect(layOut(boxRoom([3, 2.5, 3]), [cube('desk')]).placed[0]).toMatchObject({
      valid: true,
      position: { 1: 0.15 },
    });
  });

  it('says "no place" when no floor was seen, and still uses the walls', () => {
    const room = boxRoom([3, 2.5, 3]);
    const surfaces = room.surfaces.map((surface) =>
      surface.label === 'floor' ? { ...surface, outline: [] } : surface,
    );
    const { placed } = layOut({ ...room, surfaces, plan: { rooms: [], openings: [] } }, [
      cube('floor'),
      cube('against-wall'),
      cube('wall'),
    ]);
    expect(placed.map(({ reason }) => reason)).toEqual([
      ...Array(2).fill('It has no place, because the room has no floor.'),
      undefined,
    ]);
    expect(Math.hypot(...placed[0].position)).toBeGreaterThan(1);
  });

  it('gives no position in a room without surfaces', () => {
    const room = generateRoom({ rooms: [], openings: [] });
    expect(layOut(room, [cube('floor'), cube('wall')]).placed).toMatchObject(
      Array(2).fill({ valid: false, position: null }),
    );
  });

  it('does not let an item that is too large spoil the others', () => {
    const { placed } = layOut(boxRoom([1.5, 2.2, 1.5]), [
      cube('floor', 4),
      cube('floor'),
      { name: 'pole', on: 'floor', size: [0.1, 2.3, 0.1] },
    ]);
    expect(placed.map(({ reason }) => reason)).toEqual([
      'It is not wholly on free floor.',
      undefined,
      "It overlaps the room's ceiling-1.",
    ]);
  });

  it('finds a place that only just fits', () => {
    const room = planned([
      turned(
        [
          [0, 0],
          [1.04, 0],
          [1.04, 2.06],
          [0, 2.06],
        ],
        0.4,
      ),
    ]);
    for (const seed of seeds(5))
      expect(layOut(room, [{ name: 'bed', on: 'floor', size: [2, 0.5, 1] }], seed).placed[0].valid).toBe(true);
  });

  it('squares free-standing items to turned walls, facing the open space, on a floor that is not at 0', () => {
    const room = planned([turned(L_SHAPE, 0.5)], [], -1.4);
    const space = new FreeSpace(room, null);
    const [x, z] = turned([[space.grid.openCentre[0], space.grid.openCentre[2]]], -0.5)[0];
    expect(Math.min(x, z, Math.hypot(x - 4, z - 3))).toBeGreaterThan(1.9);
    const { placed } = Layout.generate(space, [{ ...cube('floor', 0.4), count: 12 }], 1);
    expect(layoutJudge(room)(placed)).toEqual([]);
    for (const item of placed) {
      expect(item).toMatchObject({ valid: true, position: { 1: expect.closeTo(-1.2) } });
      expect(Math.sin(2 * (yawOf(item) - 0.5))).toBeCloseTo(0);
      expect(facing(item, space.grid.openCentre)).toBeGreaterThan(0.7);
    }
  });

  it('keeps out of furniture that only a tag knows of', () => {
    const room = withTags(boxRoom([4, 2.5, 2]), [
      { name: 'furniture', centre: [-1, 0.4, 0], size: [2, 0.8, 2], yaw: 0 },
    ]);
    const placed = validOf(layOut(room, [{ ...cube('floor', 0.2), count: 8 }]));
    expect(placed.map(({ position }) => position[0] > 0.09)).toEqual(Array(8).fill(true));
  });

  it('keeps to the light, out of keep-out places, and touchable items away from fragile ones', () => {
    const tag = (name, x) => ({ name, centre: [x, 1, 0], size: [2, 2, 4], yaw: 0 });
    const room = withTags(boxRoom([6, 2.5, 4]), [tag('keep-out', -2), tag('fragile', 0)]);
    const placed = validOf(
      layOut(room, [
        { ...cube('floor'), count: 10 },
        { ...cube('floor'), count: 4, need: 'reach' },
      ]),
    );
    expect(placed).toHaveLength(14);
    for (const { position, need } of placed)
      expect(position[0] - 0.15).toBeGreaterThan(need === 'reach' ? 1.09 : -1.001);
    const dark = new FreeSpace(room, { ...virtualRig(room), projectors: [] });
    expect(Layout.generate(dark, [cube('wall')], 1).placed[0].reason).toBe('It is not lit by any projector.');
  });
});

it('eases items along a wall to make room for one more', () => {
  // Dropped at random, five of these almost never fit on a wall of 3.2 m.
  const room = boxRoom([3.2, 2.5, 3.2]);
  const items = [{ name: 'banner', on: 'wall', size: [0.6, 2.2, 0.01], count: 17 }];
  const layouts = seeds(4).map((seed) => layOut(room, items, seed));
  for (const { placed } of layouts) expect(layoutJudge(room)(placed)).toEqual([]);
  expect(layouts.map((layout) => validOf(layout).length)).toEqual([17, 17, 17, 17]);
});

describe('access', () => {
  it('refuses to plug a corridor between two doors', () => {
    const corridor = planned(
      [
        [
          [0, 0],
          [6, 0],
          [6, 1.1],
          [0, 1.1],
        ],
      ],
      [door(0, 0.55, [1, 0, 0]), door(6, 0.55, [-1, 0, 0])],
    );
    const { placed } = layOut(corridor, [
      { name: 'plug', on: 'floor', size: [0.9, 1, 0.9] },
      { name: 'slim', on: 'against-wall', size: [1, 1, 0.25] },
    ]);
    expect(placed.map(({ reason }) => reason)).toEqual(['It blocks the way to a door.', undefined]);
  });

  it('blames the box that walls in a must-reach item, until it is moved away', () => {
    const items = [
      { name: 'key', on: 'floor', size: [0.1, 0.1, 0.1], need: 'reach' },
      { name: 'crate', on: 'floor', size: [1.2, 1, 1.2] },
    ];
    const layout = layOut(boxRoom([5, 2.5, 5]), items);
    layout.move(1, [1, 0, 1], 0);
    layout.move(0, [-2.4, 0, -2.4], 0);
    layout.move(1, [-1.7, 0, -1.7], 0);
    expect(layout.placed.map(({ reason }) => reason)).toEqual([undefined, 'It blocks the way to "key".']);
    layout.move(1, [1, 0, 1]);
    expect(validOf(layout)).toHaveLength(2);
  });
});

describe('object relationship hierarchies', () => {
  const room = planned([turned(L_SHAPE, 0.7)], [door(0, 0, [Math.sin(0.7), 0, Math.cos(0.7)])]);
  const within = (frame, { position }) =>
    turned([[position[0] - frame.position[0], position[2] - frame.position[2]]], -yawOf(frame))[0];

  it.each(seeds(4))('furnish a living room whose walls are at an angle (seed %i)', (seed) => {
    const { placed } = layOut(room, example('living-room'), seed);
    expect(placed.filter(({ valid }) => !valid)).toEqual([]);
    expect(layoutJudge(room)(placed, GROUPS)).toEqual([]);
    const [stand, tv, sofa, table, , basket, armchair] = placed;
    expect(tv.position[1]).toBeCloseTo(0.45 + 0.3);
    expect(
      Math.min(facing(sofa, stand.position), facing(stand, sofa.position), facing(armchair, tv.position)),
    ).toBeGreaterThan(0.99);
    expect(within(stand, table)[0]).toBeCloseTo(0);
    expect(within(stand, table)[1]).toBeLessThan(within(stand, sofa)[1]);
    expect(Math.abs(within(table, basket)[0])).toBeLessThanOrEqual(0.25);
    expect(Math.abs(within(sofa, armchair)[0])).toBeGreaterThan(0.8);
    expect(Math.hypot(stand.position[0], stand.position[2])).toBeGreaterThan(0.8);
  });

  it.each(seeds(4))('furnish a bedroom (seed %i)', (seed) => {
    const { placed } = layOut(room, example('bedroom'), seed);
    expect(placed.filter(({ valid }) => !valid)).toEqual([]);
    expect(layoutJudge(room)(placed, GROUPS)).toEqual([]);
    expect(
      placed
        .filter(({ name }) => name === 'nightstand')
        .every((stand) => Math.abs(Math.abs(within(placed[0], stand)[0]) - 0.97) < 0.06),
    ).toBe(true);
  });

  it('groups a child with its parent, takes it along, and fails it with its parent', () => {
    const items = [
      { name: 'tent', on: 'floor', size: [1, 1, 1], children: [{ name: 'boot', on: 'floor', size: [0.2, 0.2, 0.2] }] },
    ];
    const layout = layOut(boxRoom([6, 2.5, 6]), items);
    layout.move(0, [0, 0, 0], 1);
    expect(validOf(layout)).toHaveLength(2);
    expect(Math.hypot(...layout.placed[1].position)).toBeLessThan(1.4);
    expect(layOut(boxRoom([6, 0.9, 6]), items).placed[1].reason).toBe(
      'It depends on "tent", which has no valid place.',
    );
  });
});

it('restores a layout as it was, and turns red what new furniture covers', () => {
  const empty = sampleRoom('bare-box');
  const layout = layOut(empty, example('treasure-hunt'));
  const saved = JSON.parse(JSON.stringify(layout.saved));
  expect(JSON.stringify(Layout.restore(new FreeSpace(empty, null), saved).placed)).toBe(JSON.stringify(layout.placed));
  const chest = layout.placed.findIndex(({ name }) => name === 'chest');
  const sofa = { centre: layout.placed[chest].position, size: [1, 0.45, 1], yaw: 0, top: 'seat', color: [0, 0, 0] };
  expect(Layout.restore(new FreeSpace(generateRoom(empty.plan, [sofa]), null), saved).placed[chest].valid).toBe(false);
});

it('nothing is hung through a screen that counts as its wall', () => {
  const screen = { centre: [0, 1.4, -1.45], size: [2.4, 1, 0.1], yaw: 0, top: 'other', color: [0, 0, 0] };
  const { surfaces, ...bare } = boxRoom([3, 2.5, 3]);
  const wall = surfaces.findIndex(({ normal }) => normal[2] > 0.9);
  const faces = [
    ...surfaces.map((face, index) => ({ face, index })),
    ...facesOf(screen).map((face) => ({ face, index: wall })),
  ];
  const mesh = meshOfFaces(faces.map((each) => ({ ...each, color: screen.color })));
  const items = [0.03, 0.2].map((depth) => ({ name: 'frame', on: 'wall', size: [0.4, 0.4, depth], count: 25 }));
  const hung = validOf(layOut({ ...bare, surfaces, mesh }, items));
  expect(hung.length).toBeGreaterThan(30);
  expect(hung.filter(({ position: [x, y, z] }) => Math.abs(x) < 1.2 && Math.abs(y - 1.4) < 0.5 && z < -1.35)).toEqual(
    [],
  );
});
