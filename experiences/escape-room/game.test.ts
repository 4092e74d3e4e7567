import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import escapeRoom from './game.js';

function study(options) {
  const play = testGame(escapeRoom, options);
  const touch = ({ position }) => {
    play.advance(1);
    play.hit({ by: 'touch', position });
  };
  const rune = (place) => play.game.all('rune').find(({ data }) => data.glyph === play.game.state.code[place]);
  return { ...play, touch, rune };
}

test.each(['living-room', 'tiny-bedroom'])('the puzzles lead out of the %s, which is then arranged anew', (room) => {
  const { game, advance, setPlayers, touch, rune } = study({ room });
  const [[door], [chest], [seal]] = ['door', 'chest', 'seal'].map((kind) => game.all(kind));
  for (const early of [door, chest, seal, rune(0)]) touch(early);
  expect(game.state).toMatchObject({ step: 'candles', pressed: 0, startedAt: null });
  game.all('candle').forEach(touch);
  for (const place of [0, 1, 2, 3]) touch(rune(place));
  expect(game.state.step).toBe('seal');
  setPlayers([{ id: 1, head: [seal.position[0], 1.7, seal.position[2]] }]);
  advance(2.6);
  touch(chest);
  touch(door);
  expect(game.state).toMatchObject({ step: 'escaped', solved: 5, bestSeconds: 10 });
  advance(10.5);
  expect(game.state).toMatchObject({ step: 'candles', solved: 0, bestSeconds: 10 });
  expect(game.all('chest')[0].position).not.toEqual(chest.position);
});

test('a wrong rune starts the order again, and time runs out', () => {
  const { game, advance, touch, rune } = study();
  game.all('candle').forEach(touch);
  const counts = [0, 1, 1, 3, 0].map((place) => {
    touch(rune(place));
    return game.state.pressed;
  });
  expect(counts).toEqual([1, 2, 2, 0, 1]);
  advance(game.state.secondsLeft + 1);
  expect(game.state.step).toBe('trapped');
});
