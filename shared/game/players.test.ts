import { expect, test } from 'vitest';
import { defineGame } from '../../api/game.js';
import { testGame } from '../../api/testing.js';
import { distance } from '../math/vec3.js';

test('a shot at what was displayed 150 ms ago hits a target that moves at 1 m/s', () => {
  const { game, advance } = testGame(
    defineGame({
      state: {},
      kinds: { target: {} },
      start: (game) => void game.spawn('target', { position: [0, 1, -2], radius: 0.05 }),
      tick(game) {
        game.all('target')[0].position[0] += game.dt;
      },
      onHit: { target() {} },
    }),
  );
  advance(1);
  expect(game.hit({ by: 'shot', position: [0.85, 1, -2] }, 0)).toBe(false);
  expect(game.hit({ by: 'shot', position: [0.85, 1, -2] }, 0.15)).toBe(true);
});

test('a touch names its surface', () => {
  const touches = [];
  const { game, hit } = testGame(defineGame({ state: {}, kinds: {}, onTouch: (_, touch) => touches.push(touch) }));
  hit({ by: 'stomp', position: [0.5, 0.01, 0.5] });
  const floor = game.room.surfaces.find(({ label }) => label === 'floor');
  expect(touches).toMatchObject([{ phase: 'down', surface: floor.id }, { phase: 'up' }]);
  expect(game.touches).toEqual([]);
});

test('a ball falls to the floor, and a body kicks it', () => {
  const { game, advance, setBody } = testGame(
    defineGame({
      state: { kicks: 0 },
      kinds: { ball: {} },
      physics: { ball: {} },
      onBody: { ball: (game) => void game.state.kicks++ },
    }),
  );
  const ball = game.spawn('ball', { position: [0, 1, 0], radius: 0.1 });
  advance(2);
  expect(ball.position[1]).toBeCloseTo(0.1, 1);
  setBody([[-0.4, 0.1, 0]], [2, 0, 0]);
  advance(0.25);
  setBody([]);
  advance(0.3);
  expect(ball.position[0]).toBeGreaterThan(0.4);
  expect(game.state.kicks).toBe(1);
});

test('an entity sticks to a body, follows it, and falls when the body is gone', () => {
  const { game, advance, setBody } = testGame(
    defineGame({
      state: {},
      kinds: { burr: {} },
      physics: { burr: {} },
      onBody: { burr: (game, burr) => void game.stick(burr) },
    }),
  );
  const burr = game.spawn('burr', { position: [0, 1.09, 0], radius: 0.05 });
  setBody([[0, 1, 0]], [0.5, 0, 0]);
  advance(2);
  expect(burr.position[0]).toBeCloseTo(1, 1);
  expect(burr.position[1]).toBeGreaterThan(1);
  setBody([]);
  advance(2);
  expect(burr.position[1]).toBeLessThan(0.1);
});

test('a press shorter than a tick counts once, and a resting stick reads zero', () => {
  const { game, advance, setController } = testGame(
    defineGame({
      state: { jumps: 0 },
      kinds: {},
      tick(game) {
        if (game.controllers[0]?.pressed('a')) game.state.jumps++;
      },
    }),
  );
  setController({ held: ['a'] });
  setController({ leftStick: [0.05, 0.1], rightStick: [0, 1] });
  advance(1);
  expect(game.state.jumps).toBe(1);
  expect(game.controllers[0]).toMatchObject({ leftStick: [0, 0], rightStick: [0, 1] });
});

test('what floats is shot where its picture is, and what lies on a surface only where it lies', () => {
  const { game, advance, hit, setPlayers, letBotsPlay } = testGame(
    defineGame({
      state: { shot: [] },
      kinds: { target: {} },
      onHit: { target: (game, { id }) => void game.state.shot.push(id) },
    }),
  );
  const balloon = game.spawn('target', { position: [0.5, 1.5, -1] });
  game.spawn('target', { position: [0, 0, -1], radius: 0.15 });
  setPlayers([{ id: 1, head: [0, 1.5, 0] }]);
  advance(0.1);
  const shoot = (position) => hit({ by: 'shot', position });
  expect([shoot([1, 1.5, -2]), shoot([0.5, 1.5, -2]), shoot([0, 0, -1.18])]).toEqual([true, false, false]);
  expect(hit({ by: 'touch', position: [1, 1.5, -2] })).toBe(false);
  expect(game.state.shot.splice(0)).toEqual([balloon.id]);
  letBotsPlay(10);
  expect(game.state.shot).toContain(balloon.id);
});

test('a game can start from Infinity', () => {
  const { game } = testGame(
    defineGame({ state: { best: [Number.POSITIVE_INFINITY] }, kinds: { timer: { since: Number.NEGATIVE_INFINITY } } }),
  );
  expect([game.state.best, game.spawn('timer', { position: [0, 0, 0] }).data.since]).toEqual([
    [Number.POSITIVE_INFINITY],
    Number.NEGATIVE_INFINITY,
  ]);
});

test('only a game that asks for balls is hit by them', () => {
  const struck = (inputs) => {
    const hits = [];
    const onHit = { target: (_game, _target, { by, speed }) => hits.push([by, speed]) };
    const { game, advance, throwBall } = testGame(defineGame({ state: {}, kinds: { target: {} }, inputs, onHit }));
    game.spawn('target', { position: [0, 1, -2], radius: 0.1 });
    advance(0.1);
    throwBall([0.15, 1, -2], { speed: 7 });
    return hits;
  };
  expect(struck(['ball'])).toEqual([['ball', 7]]);
  expect(struck([])).toEqual([]);
  expect(() => struck(['balls'])).toThrow("can only be ['ball']");
});

test('a foot that a test puts down stomps once, for its player', () => {
  const stomps = [];
  const onTouch = (_, { phase, player, position }) => phase === 'down' && stomps.push([player, position[0]]);
  const { game, setFeet } = testGame(defineGame({ state: {}, kinds: {}, onTouch }));
  setFeet(3, [[0, 0, 0], { position: [0.2, 0.1, 0], isDown: false }]);
  setFeet(3, [
    [0, 0, 0],
    [0.4, 0, 0],
  ]);
  expect(stomps).toEqual([
    [3, 0],
    [3, 0.4],
  ]);
  expect(game.players).toMatchObject([{ id: 3, position: [0.2, 0, 0], feet: [{ isDown: true }, { isDown: true }] }]);
});

test('eight bots, adults and children, walk on two feet each and throw', () => {
  const definition = defineGame({
    state: { balls: 0, furthestFoot: 0 },
    kinds: {},
    inputs: ['ball'],
    onBall: (game) => void game.state.balls++,
    tick({ state, players }) {
      for (const { position, feet } of players)
        for (const foot of feet) state.furthestFoot = Math.max(state.furthestFoot, distance(foot.position, position));
    },
  });
  const { game, letBotsPlay } = testGame(definition, { players: 8 });
  letBotsPlay(5);
  expect(game.players.map(({ feet }) => feet.length)).toEqual(Array(8).fill(2));
  expect(game.players.filter(({ head }) => head[1] < 1.45)).toHaveLength(4);
  expect(game.state.balls).toBeGreaterThan(5);
  expect(game.state.furthestFoot).toBeGreaterThan(0.2);
  expect(game.state.furthestFoot).toBeLessThan(1);
});
