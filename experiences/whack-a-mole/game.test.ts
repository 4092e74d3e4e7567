import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import whackAMole from './game.js';

test.each([1, 2, 3])('there is always a crack or a mole, however fast the player is (seed %i)', (seed) => {
  const { game, advance, hit } = testGame(whackAMole, { seed });
  for (let tick = 0; tick < 5400; tick++) {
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

test('a round starts with a whack, rewards a streak, ends after a minute, and can be played again', () => {
  const { game, advance, hit } = testGame(whackAMole);
  const whackAll = () => {
    for (const { position } of game.all('mole')) hit({ by: 'touch', position });
  };
  advance(20);
  expect(game.state).toMatchObject({ phase: 'waiting', score: 0 });
  for (let second = 0; second <= 60; second++) {
    whackAll();
    advance(1);
  }
  const { score, streak } = game.state;
  expect(game.state).toMatchObject({ phase: 'over', secondsLeft: 0, best: score });
  expect(score).toBeGreaterThan(5 * streak);
  whackAll();
  expect(game.state.score).toBe(score);
  advance(8);
  hit({ by: 'shot', position: game.all('mole').find(({ data }) => data.breed === 'plain').position });
  expect(game.state).toMatchObject({ phase: 'playing', score: 1, best: score });
  expect(testGame(whackAMole, { saved: game.saved }).game.state.best).toBe(score);
});

test('a miner takes two blows', () => {
  const { game, advance, hit } = testGame(whackAMole);
  const { position } = game.spawn('mole', { position: [0, 5, 0] }, { data: { breed: 'miner', stay: 9 } });
  const scores = [0.1, 0.1, 0.5].map((wait) => {
    advance(wait);
    hit({ by: 'shot', position });
    return game.state.score;
  });
  expect(scores).toEqual([0, 0, 3]);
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
