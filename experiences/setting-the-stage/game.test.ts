import { vec } from 'roomlight/game';
import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import stage from './game.js';

test('plants, moves and picks ornaments by touch and by shot', () => {
  const { game, hit, advance } = testGame(stage);
  // Nothing is planted on an insect or on the switchboard.
  game.state.theme = 'winter';
  game.remove(game.all('switchboard')[0]);
  const ornaments = () => {
    advance(0.1);
    return game.all('ornament').map(({ position }) => position.map((value) => Math.round(100 * value) / 100));
  };
  hit({ by: 'touch', position: [1, 1, -1.98] });
  hit({ by: 'shot', position: [0.5, 0, 0.5] });
  hit({ by: 'stomp', position: [-1, 0, 1] });
  expect(ornaments()).toEqual([
    [1, 1, -2],
    [0.5, 0, 0.5],
  ]);

  for (const [phase, x] of [
    ['down', 1],
    ['move', 1.2],
    ['up', 1.5],
  ])
    game.touch({ id: 99, by: 'touch', phase, position: [x, 1, -2], normal: [0, 0, 1], speed: 0 });
  hit({ by: 'shot', position: [0.55, 0, 0.5] });
  expect(ornaments()).toEqual([[1.5, 1, -2]]);

  hit({ by: 'touch', position: [1.5, 1.05, -2] });
  expect(ornaments()).toEqual([]);
  expect(game.state.grips).toEqual({});
});

test('a button changes the theme and plants nothing, and a room left alone moves on', () => {
  const { game, hit, advance } = testGame(stage);
  advance(0.1);
  hit({ by: 'touch', position: game.all('button').find(({ data }) => data.theme === 'winter').position });
  advance(1);
  expect(game.state).toMatchObject({ theme: 'winter', ornaments: 0 });
  advance(30);
  expect(game.state.theme).toBe('rainforest');
});

test('insects crawl over floors and tables, keep to them, and can be squashed', () => {
  const { game, hit, advance } = testGame(stage, { room: 'living-room' });
  advance(4);
  const before = game.all('insect').map(({ position }) => [...position]);
  advance(4);
  const insects = game.all('insect');
  expect(insects.filter(({ position }, i) => vec.distance(position, before[i]) > 0.05).length).toBeGreaterThan(20);
  const labels = insects.map(
    (insect) => game.room.surfaces.find(({ id }) => id === game.room.nearest(insect).surface)?.label,
  );
  expect(new Set(labels)).toEqual(new Set(['floor', 'table']));
  hit({ by: 'stomp', position: insects[0].position });
  expect(game.state.squashed).toBe(1);
});

test('the sign keeps clear of saved ornaments, and a button never takes one away', () => {
  const { position } = testGame(stage).game.all('switchboard')[0];
  const start = (game) => [game.room.arrangement('ornaments').add('ornament', position, 0.14), stage.start(game)];
  const { game, hit, advance } = testGame({ ...stage, start });
  advance(1.1);
  const [board] = game.all('switchboard');
  expect(vec.distance(board.position, position)).toBeGreaterThan(board.radius + 0.14);

  const [, volcano, reef] = game.all('button');
  for (const [button, by] of [
    [volcano, 'touch'],
    [reef, 'shot'],
  ]) {
    game.room.arrangement('ornaments').add('ornament', button, 0.07);
    hit({ by, position: button.position });
    advance(1.1);
    expect(game.state.theme).toBe(button.data.theme);
  }
  expect(game.state.ornaments).toBe(3);
});
