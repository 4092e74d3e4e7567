import { checkGame, testGame } from 'roomlight/testing';
import { expect, test } from 'vitest';
import lava from './game.js';

/** Two players gather, and the countdown runs out. */
function round(options = {}) {
  const play = testGame(lava, options);
  const stand = (player, [x, y, z]) =>
    play.setFeet(player, [
      [x - 0.1, y, z],
      [x + 0.1, y, z],
    ]);
  const sturdiest = () => play.game.all('island').sort((a, b) => b.data.sinksAt - b.age - a.data.sinksAt + a.age)[0];
  /** These players keep to the islands. */
  const survive = (seconds, ...players) => {
    for (let step = 0; step < 4 * seconds; step++) {
      for (const player of players) stand(player, sturdiest().position);
      play.advance(0.25);
    }
  };
  for (const [i, home] of play.game.state.homes.entries()) stand(i + 1, home);
  play.advance(5.1);
  return { ...play, stand, survive };
}

test('a round waits for both teams, counts down, rewards the team that keeps out of the lava, and enters the table', () => {
  const waiting = testGame(lava);
  waiting.setFeet(1, [waiting.game.state.homes[0]]);
  waiting.setFeet(2, [[9, 0, 9]]);
  waiting.advance(30);
  expect(waiting.game.state).toMatchObject({ phase: 'attract', members: [{ player: 1, team: 'blue' }] });

  const { game, stand, survive, takeEvents, advance, setPlayers } = round({ settings: { blue: 'Class 3b' } });
  expect(
    takeEvents()
      .filter(({ name }) => ['count', 'erupt'].includes(name))
      .at(-1).name,
  ).toBe('erupt');
  survive(20, 1, 2);
  stand(2, [9, 0, 9]);
  survive(1, 1);
  expect([game.state.blue, game.state.green]).toEqual([21, 20]);
  survive(3, 1);
  expect([game.state.blue, game.state.green]).toEqual([24, 14]);
  survive(37, 1, 2);
  const table = [
    { name: 'Class 3b', score: 60 },
    { name: 'Green', score: 50 },
  ];
  expect(game.state).toMatchObject({ phase: 'over', table, newRows: [0, 1] });
  setPlayers([]);
  advance(11);
  expect(game.state).toMatchObject({ phase: 'attract', table });

  const later = testGame(lava, { saved: game.saved });
  expect(later.game.state.table).toMatchObject(table);
  later.setSettings({ difficulty: 'hard' });
  expect(later.game.state.table).toEqual([]);
  later.act('clearScores');
  expect(later.game.saved.tables).toEqual({});
});

test('hands and balls score for the target’s team, and staff can do without balls', () => {
  const { game, hit, throwBall, setSettings, survive } = round();
  const targetOf = (team, isHigh) =>
    game.all('target').find(({ data }) => data.team === team && data.isHigh === isHigh);
  expect(targetOf('green', true).position[1]).toBeGreaterThan(1.5);
  throwBall(targetOf('green', true).position);
  hit({ by: 'touch', position: targetOf('green', false).position, player: 1 });
  expect(game.state.green - game.state.blue).toBe(10);
  setSettings({ balls: false });
  survive(13, 1, 2);
  expect(game.all('target').filter(({ data }) => data.isHigh)).toEqual([]);
});

test('a player whom tracking renumbers keeps the team, newcomers even the teams up to eight, and an empty room ends a round', () => {
  const { game, stand, survive, advance, setPlayers } = round();
  const [blue, green] = game.players;
  setPlayers([]);
  advance(1);
  stand(12, green.position);
  advance(0.1);
  stand(11, blue.position);
  survive(1, 21, 22, 23, 24, 25, 26, 27);
  const teamOf = (id) => game.state.members.find(({ player }) => player === id)?.team;
  expect([11, 12, 21, 22, 26, 27].map(teamOf)).toEqual(['blue', 'green', 'blue', 'green', 'green', undefined]);
  setPlayers([]);
  advance(16);
  expect([game.state.phase, game.saved.tables]).toEqual(['attract', {}]);
});

test('islands shrink and move, faster when it is hard, and stay wholly on open floor', () => {
  const [easy, hard] = ['easy', 'hard'].map((difficulty) => {
    const { game, survive } = round({ room: 'living-room', settings: { difficulty } });
    const [first] = game.all('island');
    let travelled = 0;
    for (let second = 0; second < 30; second++) {
      const [x, , z] = first.position;
      survive(1, 1, 2);
      if (second < 6) travelled += Math.hypot(first.position[0] - x, first.position[2] - z);
      expect(game.all('island').length).toBeGreaterThanOrEqual(2);
      for (const {
        position: [x, y, z],
        radius,
      } of game.all('island'))
        for (let turn = 0; turn < 6; turn += 0.5)
          expect(game.room.raycast([x, y + 0.06, z], [Math.cos(turn), 0, Math.sin(turn)], radius - 0.03)).toBeNull();
    }
    expect(first.radius).toBeLessThan(0.9 * first.data.fullRadius);
    return travelled;
  });
  expect(hard).toBeGreaterThan(1.5 * easy);
});

test('eight bots play a round in a living room, and a tiny bedroom is said to be too small', () => {
  const [large, small] = checkGame(lava, { rooms: ['living-room', 'tiny-bedroom'], players: 8, seconds: 14 }).rooms;
  expect(large).toMatchObject({ verdict: 'pass', state: { phase: 'playing', members: { length: 8 } } });
  expect(small).toMatchObject({ verdict: 'warn', state: { phase: 'too-small' } });
  expect(small.problems).toMatchObject([{ message: expect.stringMatching(/^This room is too small/) }]);
});
