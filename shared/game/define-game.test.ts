import { expect, test } from 'vitest';
import { defineGame } from './define-game.js';
import { testGame } from './testing.js';

const game = (more) => defineGame({ state: {}, kinds: { mole: {} }, ...more });

test('a misspelt field is refused', () => {
  expect(() => game({ onhit: {} })).toThrow(/no "onhit".*onHit/);
});

test.each(['onHit', 'onBody', 'onImpact', 'physics', 'triggers'])('a misspelt kind in %s is refused', (field) => {
  expect(() => game({ [field]: { mloe: {} } })).toThrow(`${field} names "mloe"`);
  expect(game({ [field]: { mole: {} } })).toHaveProperty(field);
});

test('a handler that waits is refused, wherever it stands', () => {
  expect(() => game({ async tick() {} })).toThrow('tick is async');
  expect(() => game({ onHit: { async mole() {} } })).toThrow('onHit.mole is async');
  expect(() => game({ triggers: { mole: { async onEnter() {} } } })).toThrow('triggers.mole.onEnter is async');
});

test('looking for a misspelt kind is an error, and not an empty list', () => {
  const playing = testGame(game({}), { room: 'bare-box' }).game;
  expect(playing.all('mole')).toEqual([]);
  expect(() => playing.all('mloe')).toThrow('"mloe"');
  expect(() => playing.get('mloe', 1)).toThrow('"mloe"');
  expect(() => playing.nearest('mloe', [0, 0, 0])).toThrow('"mloe"');
});
