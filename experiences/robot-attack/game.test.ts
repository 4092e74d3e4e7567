import { vec } from 'roomlight/game';
import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import robotAttack from './game.js';

test('a controller takes over from the autopilot, and steers the hero up a wall, upright to it', () => {
  const { game, advance, setController } = testGame(robotAttack);
  advance(0.5);
  expect(game.state.isAutopilot).toBe(true);
  const [hero] = game.all('hero');
  Object.assign(hero, { position: [0, 0, -1.5], quaternion: [0, 0, 0, 1] });
  setController({ leftStick: [0, 1] });
  advance(1.5);
  expect(game.state.isAutopilot).toBe(false);
  expect(hero.position[1]).toBeGreaterThan(0.7);
  expect(vec.rotate([0, 1, 0], hero.quaternion)[2]).toBeCloseTo(1, 2);
});

test('a bolt follows the floor and then the wall to its robot', () => {
  const { game, advance, setController } = testGame(robotAttack);
  setController({ held: ['start'] });
  advance(0.1);
  Object.assign(game.all('hero')[0], { position: [0, 0, -1.3], quaternion: [0, 0, 0, 1] });
  const robot = game.spawn('robot', game.room.spotAt([0.3, 1, -2], 0.12));
  setController({ held: ['a'] });
  advance(0.8);
  expect([game.state.score, game.get('robot', robot.id)]).toEqual([10, null]);
  expect(robot.position[1]).toBeGreaterThan(0.4);
});

test('a hero who stands idle is hunted down, and the game starts again', () => {
  const { game, advance, setController } = testGame(robotAttack);
  setController({ held: ['start'] });
  while (game.state.phase === 'playing' && game.time < 60) advance(0.5);
  expect(game.state).toMatchObject({ phase: 'lost', health: 0, isAutopilot: false });
  advance(6.5);
  expect(game.state).toMatchObject({ phase: 'playing', health: 5, wave: 1, isAutopilot: true });
});

test('shooting every robot wins after four waves', () => {
  const { game, advance, hit } = testGame(robotAttack);
  while (game.state.phase === 'playing' && game.time < 90) {
    for (const { position } of game.all('robot')) hit({ by: 'shot', position });
    advance(0.1);
  }
  expect(game.state).toMatchObject({ phase: 'won', wave: 4 });
});

test('the hero cannot be steered so near to the edge of the light that its picture is cut', () => {
  const { game, advance, setController } = testGame(robotAttack, { room: 'pillared-hall' });
  for (let turn = 0; turn < 6; turn++) {
    setController({ leftStick: [Math.sin(2 * turn), Math.cos(2 * turn)] });
    for (let step = 0; step < 10; step++) {
      game.state.health = 5;
      advance(0.5);
      const [{ position, quaternion }] = game.all('hero');
      // On its way round the foot of a wall, it is upright to neither surface.
      if (position[1] > 0.01 && position[1] < 0.15) continue;
      const around = [
        [1, 0, 0],
        [-1, 0, 0],
        [0, 0, 1],
        [0, 0, -1],
      ]
        .map((way) => vec.addScaled(position, vec.rotate(way, quaternion), 0.15))
        .map((point) => game.room.whatIsAt(point));
      const { surface } = game.room.whatIsAt(position);
      expect(around.filter((each) => surface && each.surface === surface && !each.lit)).toEqual([]);
    }
  }
});
