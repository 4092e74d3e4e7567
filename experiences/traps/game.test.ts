import { vec } from 'roomlight/game';
import { testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import traps from './game.js';

/** A game under way, with a player who has just stepped on a plate. */
function onAPlate(options) {
  const play = testGame(traps, options);
  const { game, advance, hit, setPlayers, setBody } = play;
  advance(0.1);
  hit({ by: 'touch', position: game.all('gem')[0].position });
  advance(4);
  const [x, , z] = game.all('plate')[0].position;
  const chest = [x, 1.3, z];
  setPlayers([{ id: 1, head: [x, 1.7, z] }]);
  setBody([chest]);
  advance(0.1);
  return { ...play, chest };
}

test('a plate brings out a mask with a clear view, whose dart leaves a mark that follows the body', () => {
  const { game, advance, setBody, chest } = onAPlate({ room: 'living-room' });
  const [mask] = game.all('mask');
  expect(game.room.hasLineOfSight(mask, chest)).toBe(true);
  advance(4);
  expect(game.state.hearts).toBe(3);
  setBody([chest], [0.5, 0, 0]);
  advance(1);
  expect(vec.distance(game.all('wound')[0].position, vec.add(chest, [0.5, 0, 0]))).toBeLessThan(0.03);
});

test.each(['ducks', 'shoots the mask'])('a player who %s is not hit', (move) => {
  const { game, advance, hit, setPlayers, setBody, chest } = onAPlate();
  advance(1);
  if (move === 'ducks') {
    setPlayers([{ id: 1, head: vec.add(chest, [0, -0.4, 0]) }]);
    setBody([vec.add(chest, [0, -0.5, 0])]);
  } else hit({ by: 'shot', position: game.all('mask')[0].position });
  advance(4);
  expect([game.state.hearts, game.all('wound')]).toEqual([4, []]);
});

test('a player who stands still loses', () => {
  const { game, advance } = onAPlate();
  while (game.state.phase === 'playing' && game.time < 60) advance(1);
  expect(game.state).toMatchObject({ phase: 'lost', hearts: 0 });
});

test('six gems taken by hand win, and then the game can be played again', () => {
  const { game, advance, hit, takeEvents } = testGame(traps);
  for (const by of ['shot', ...Array(6).fill('touch')]) {
    advance(2.1);
    hit({ by, position: game.all('gem')[0].position });
    expect(takeEvents().some(({ name }) => name === 'ricochet')).toBe(by === 'shot');
  }
  expect(game.state).toMatchObject({ phase: 'won', gems: 6, bestSeconds: game.state.seconds });
  advance(7.5);
  expect([game.state.phase, game.state.gems, game.all('gem').length]).toEqual(['waiting', 0, 1]);
});
