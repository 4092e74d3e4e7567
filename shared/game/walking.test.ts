import { describe, expect, test } from 'vitest';
import { defineGame, vec } from '../../api/game.js';
import { withTags } from '../room/tags.js';
import '../../api/testing.js';
import { boxAround } from '../geometry/mesh.js';
import { boxRoom } from '../room/box-room.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from '../room/samples.js';
import { GameRuntime } from './runtime.js';
import { sampleVenue } from './testing.js';

const play = (room, definition = {}) =>
  new GameRuntime(defineGame({ state: {}, kinds: { bug: {} }, ...definition }), { room, rig: null, seed: 1 });
const upOf = ({ quaternion }) => vec.rotate([0, 1, 0], quaternion);
const close = (actual, wanted, within) => expect(vec.distance(actual, wanted)).toBeLessThan(within);

function run(game, seconds, each = () => {}) {
  for (let tick = 0; tick < 60 * seconds; tick++) {
    const isDone = each();
    game.step();
    if (isDone === 'arrived' || isDone === 'blocked') return isDone;
  }
  return 'walking';
}

test('a straight walk goes up the wall, over the ceiling and back to its start, upright all the way', () => {
  const game = play(boxRoom([4, 2.5, 3]));
  const bug = game.spawn('bug', { position: [0.3, 0, 0] });
  run(game, 2.5, () => game.walk(bug, { speed: 1 }));
  close(bug.position, [0.3, 1.08, 1.5], 0.03);
  close(upOf(bug), [0, 0, -1], 0.01);
  close(bug.velocity, [0, 1, 0], 0.01);
  run(game, 11 - 8 * 0.04 - 2.5, () => game.walk(bug, { speed: 1 }));
  close(bug.position, [0.3, 0, 0], 0.08);
  run(game, 0.1);
  expect(bug.velocity).toEqual([0, 0, 0]);
});

describe.each(SAMPLE_ROOM_NAMES)('in the %s', (name) => {
  const room = sampleRoom(name);

  test('wanderers stay on the surfaces and in the room, and insects on floors and tables', () => {
    const game = play(room);
    const { min, max } = boxAround(room.mesh.positions);
    const bugs = Array.from({ length: 12 }, () => game.spawn('bug', game.room.findSpot({ on: ['floor', 'table'] })));
    const heights = bugs.map(({ position }) => position[1]);
    let worst = 0;
    run(game, 10, () => {
      bugs.forEach((bug, i) => {
        game.turn(bug, 0.3 * (game.random() - 0.5));
        if (!game.walk(bug, i < 6 ? { speed: 4 } : { speed: 1, on: ['floor', 'table'] })) game.turn(bug, 2);
        const outside = Math.max(...bug.position.flatMap((value, axis) => [min[axis] - value, value - max[axis]]));
        worst = Math.max(worst, outside, i < 6 ? 0 : Math.abs(bug.position[1] - heights[i]));
      });
    });
    expect(worst).toBeLessThan(0.001);
    for (const bug of bugs) close(game.room.nearest(bug.position).position, bug.position, 0.045);
  });

  test('a walker finds its way to any spot', () => {
    const game = play(room);
    const bug = game.spawn('bug', game.room.findSpot({ on: 'floor' }));
    for (const on of ['wall', 'table', 'floor', 'seat', 'ceiling', 'table', 'wall', 'floor']) {
      const spot = game.room.findSpot({ on });
      if (!spot) continue;
      expect(
        run(game, 20, () => game.walkTo(bug, spot, { speed: 2 })),
        on,
      ).toBe('arrived');
      close(bug.position, spot.position, 0.06);
    }
  });
});

test('a path that keeps to the floor goes around the furniture, and none leads onto it', () => {
  const { room } = play(sampleRoom('pillared-hall'));
  const path = room.findPath([1.5, 0, 1.6], [3.3, 0, 1.6], { on: 'floor' });
  expect(path.every(({ position }) => position[1] === 0)).toBe(true);
  expect(Math.max(...path.map(({ position }) => Math.abs(position[2] - 1.6)))).toBeGreaterThan(0.25);
  expect(room.findPath([1.5, 0, 1.6], [5, 0.74, 0], { on: ['floor', 'table'] })).toBeNull();
});

test('the rim of a scan stops a walker, and a hole in its floor does not', () => {
  const whole = boxRoom([4, 2.5, 3]);
  const isKept = (_, i) => whole.surfaces[whole.mesh.surfaceOfTriangle[Math.floor(i / 3)]].label === 'wall';
  const indices = whole.mesh.indices.filter(isKept);
  const surfaceOfTriangle = whole.mesh.surfaceOfTriangle.filter((_, i) => isKept(_, 3 * i));
  const game = play({ ...whole, mesh: { ...whole.mesh, indices, surfaceOfTriangle } });
  const bug = game.spawn('bug', { position: [0, 0, 0] });
  run(game, 6, () => game.walk(bug, { speed: 1 }));
  expect(game.walk(bug)).toBe(false);
  close(bug.position, [0, 2.5, 1.5], 0.01);
  close(upOf(bug), [0, 0, -1], 0.01);
});

test('a stick pushed up leads away from the player and on up the wall, and pushed right leads right', () => {
  const game = play(boxRoom([4, 2.5, 3]));
  game.players = [{ id: 1, head: [0, 1.6, 1] }];
  const bug = game.spawn('bug', { position: [0, 0, 0] });
  run(game, 2.5, () => game.steer(bug, [0, 1], { speed: 1 }));
  close(bug.position, [0, 1.08, -1.5], 0.03);
  run(game, 0.1);
  run(game, 1, () => game.steer(bug, [0.5, 0], { speed: 1 }));
  close(bug.position, [0.5, 1.08, -1.5], 0.03);
});

test('a bullet aimed from the floor follows the surfaces to a target on the wall', () => {
  const game = play(boxRoom([4, 2.5, 3]));
  const bullet = game.spawn('bug', { position: [-1, 0, 0], radius: 0.02 });
  const target = game.spawn('bug', { ...game.room.nearest([1, 1.5, 1.5]), radius: 0.05 });
  game.face(bullet, target);
  const fly = () => (game.walk(bullet, { speed: 3 }) && game.touching('bug', bullet)[0] === target ? 'arrived' : '');
  expect(run(game, 2, fly)).toBe('arrived');
});

test('a ball under local gravity comes to rest on the wall, and reports the impact', () => {
  const impacts = [];
  const game = play(boxRoom([4, 2.5, 3]), {
    physics: { bug: { falls: 'to-surface', bounce: 0 } },
    onImpact: { bug: (_, __, impact) => impacts.push(impact) },
  });
  const ball = game.spawn('bug', { position: [1.4, 1.2, 0], radius: 0.1 });
  run(game, 2);
  close(ball.position, [1.9, 1.2, 0], 0.02);
  close(impacts[0].position, [2, 1.2, 0], 0.02);
  close(impacts[0].normal, [-1, 0, 0], 0.01);
  expect(impacts[0]).toMatchObject({ other: null, surface: expect.stringMatching(/^wall/) });
  expect(impacts[0].speed).toBeGreaterThan(2.5);
});

test('a trigger fires once as a jittering player passes, and not for one who ducks under it', () => {
  const log = [];
  const game = play(boxRoom([4, 2.5, 3]), {
    triggers: { bug: { size: [0.1, 0.1, 3], onEnter: () => log.push('in'), onLeave: () => log.push('out') } },
  });
  game.spawn('bug', { position: [0, 1.4, 0] });
  for (const height of [1.7, 1]) {
    for (let x = -1; x < 1; x += 0.01) {
      game.players = [{ id: 1, head: [x + 0.05 * game.random(), height, 0.7] }];
      game.step();
    }
  }
  expect(log).toEqual(['in', 'out']);
});

test.each([{}, { on: 'wall' }])(
  'with the limits %j, nothing walks into a fragile place, but what is there walks out',
  (limits) => {
    const game = play(
      withTags(boxRoom([4, 2.5, 4]), [{ name: 'fragile', centre: [0, 0, 0], size: [1, 1, 1], yaw: 0 }]),
    );
    const bugs = [-1, -0.52, 0].map((z) => game.spawn('bug', { position: [0, 0, z], radius: 0.05 }));
    run(game, 1, () => bugs.map((bug) => game.walk(bug, { ...limits, speed: 1 })));
    expect(bugs.map(({ position }) => position[2])).toEqual([-0.55, -0.52, 1].map((z) => expect.closeTo(z, 1)));
  },
);

describe('a wide walker', () => {
  test.each([0.2, 0.6])('stops its radius of %d m from a wall, a fragile place and the edge of a table', (radius) => {
    const tags = [{ name: 'fragile', centre: [0, 0, 2], size: [1, 1, 1], yaw: 0 }];
    const [game, hall] = [play(withTags(boxRoom([6, 2.5, 5]), tags)), play(sampleRoom('pillared-hall'))];
    const [toWall, toTag] = [2, 0].map((x) => game.spawn('bug', { position: [x, 0, 0], radius }));
    const onTable = hall.spawn('bug', { position: [5, 0.74, 0], radius: radius / 2 });
    run(game, 3, () => [game.walk(toWall, { on: 'floor', speed: 1 }), game.walk(toTag, { speed: 1 })]);
    run(hall, 3, () => hall.walk(onTable, { on: 'table', speed: 1 }));
    expect([toWall, toTag, onTable].map(({ position }) => position[2])).toEqual(
      [2.5 - radius, 1.5 - radius, 1.2 - radius / 2].map((z) => expect.closeTo(z - 0.01, 1.6)),
    );
  });

  test('wanders, steers and finds its way with all of its disc clear of the furniture, and in the light', () => {
    const game = new GameRuntime(defineGame({ state: {}, kinds: { bug: {} } }), {
      ...sampleVenue('pillared-hall'),
      seed: 1,
    });
    const radius = 0.5;
    const bugs = [0, 1, 2].map(() => game.spawn('bug', game.room.findSpot({ on: 'floor', radius })));
    const ways = Array.from({ length: 24 }, (_, i) => [Math.cos(i * 0.26), 0, Math.sin(i * 0.26)]);
    let [goal, arrivals, nearest, dark] = [null, 0, 1, 0];
    run(game, 20, () => {
      const limits = { on: 'floor', speed: 3 };
      if (!game.walk(bugs[0], { ...limits, lit: true })) game.turn(bugs[0], 2);
      game.steer(bugs[1], [Math.cos(game.time), Math.sin(game.time)], limits);
      goal ??= game.room.findSpot({ on: 'floor', radius: 0.05 });
      const progress = game.walkTo(bugs[2], goal, limits);
      if (progress === 'arrived') arrivals++;
      if (progress !== 'walking') goal = null;
      if (!game.every(0.1)) return;
      for (const { position } of bugs)
        for (const way of ways)
          nearest = Math.min(nearest, game.room.raycast(vec.add(position, [0, 0.02, 0]), way)?.distance ?? 1);
      dark += ways.filter(
        (way) => !game.room.whatIsAt(vec.add(bugs[0].position, vec.scale(way, 0.6 * radius))).lit,
      ).length;
    });
    expect(nearest).toBeGreaterThan(radius - 0.03);
    expect(nearest).toBeLessThan(radius + 0.05);
    expect([arrivals > 3, dark]).toEqual([true, 0]);
  });
});
