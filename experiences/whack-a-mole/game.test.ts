import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import whackAMole from './game.js';

test.each([1, 2, 3])('there is always a crack or a mole, however fast the player is (seed %i)', (seed) => {
  const { game, advance, hit } = testGame(whackAMole, { seed });
  for (let tick = 0; tick < 1800; tick++) {
    advance(1 / 60);
    expect(game.all('crack').length + game.all('mole').length).toBeGreaterThan(0);
    if (tick > 900) for (const { position } of game.all('mole')) hit({ by: 'shot', position });
  }
  expect(game.state.score).toBeGreaterThan(5);
});

test('a mole scores once, and a crack or a miss not at all', () => {
  const { game, advance, hit } = testGame(whackAMole);
  advance(0.5);
  const { position } = game.all('crack')[0];
  expect(hit({ by: 'touch', position })).toBe(false);
  advance(1);
  expect(hit({ by: 'touch', position: position.map((value) => value + 0.3) })).toBe(false);
  expect([hit({ by: 'touch', position }), hit({ by: 'touch', position })]).toEqual([true, false]);
  expect(game.state.score).toBe(2);
});

test('the same seed gives the same game', () => {
  const [first, second, other] = [5, 5, 6].map((seed) => {
    const { game, advance } = testGame(whackAMole, { seed });
    advance(8);
    return game.all('mole').map(({ position }) => position);
  });
  expect(first).toEqual(second);
  expect(first).not.toEqual(other);
});
