import { testGame } from 'roomlight/testing';
import { expect, it } from 'vitest';
import decorate from './game.js';

it('plants, moves and picks flowers by touch and by shot', () => {
  const { game, hit, advance } = testGame(decorate);
  const flowers = () => {
    advance(0.1);
    return game.all('flower').map(({ position }) => position.map((value) => Math.round(100 * value) / 100));
  };
  hit({ by: 'touch', position: [1, 1, -1.98] });
  hit({ by: 'shot', position: [0.5, 0, 0.5] });
  hit({ by: 'stomp', position: [-1, 0, 1] });
  expect(flowers()).toEqual([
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
  expect(flowers()).toEqual([[1.5, 1, -2]]);

  hit({ by: 'touch', position: [1.5, 1.05, -2] });
  expect(flowers()).toEqual([]);
  expect(game.state.grips).toEqual({});
});
