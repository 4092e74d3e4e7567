import { describe, expect, test } from 'vitest';
import { distance } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import { standing, walk } from '../../../simulator/people/gestures.js';
import { ADULT, poseBody } from '../../../simulator/scene/body.js';
import { box, MATERIALS } from '../../../simulator/scene/furniture.js';
import { throwBalls } from '../../../tests/harness/ball-trials.js';
import { runCrowd } from '../../../tests/harness/crowd-trials.js';
import { gym } from '../../../tests/harness/gym.js';
import { OfflinePlay } from '../../../tests/harness/offline-play.js';

const withUnits = (installation, count) => ({ ...installation, units: installation.units.slice(0, count) });
const CHILD = { ...ADULT, size: 0.68 };

describe('one sensor in a gym', () => {
  const installation = withUnits(gym(), 1);
  const play = new OfflinePlay(installation);
  play.streams = ['depth'];
  function playersAmong(...bodies) {
    play.step(20);
    for (let frame = 0; frame < 8; frame++) play.step(0.05, () => bodies.map((body) => ({ body, spot: null })));
    return play.tracker.players.playersAt(play.time);
  }
  const nearestHead = (players, { head }) => Math.min(...players.map((player) => distance(player.head, head)));

  test.each([0, 1.5, 3, 4.5])('hair that gives no depth is a head, facing %f radians', (yaw) => {
    for (const build of [ADULT, CHILD]) {
      const body = poseBody(standing([0.5, 0, 0.3], yaw), { ...build, hasDarkHair: true });
      const players = playersAmong(body);
      expect(players).toHaveLength(1);
      expect(nearestHead(players, body)).toBeLessThan(0.1);
    }
  });

  test('a child who stands against an adult is a player, and each has their own feet', () => {
    const places = [
      [0.3, 0, 0.3],
      [0.58, 0, -0.04],
    ];
    const bodies = [poseBody(standing(places[0], 0.9)), poseBody(standing(places[1], 0.9), CHILD)];
    const players = playersAmong(...bodies).sort((a, b) => b.head[1] - a.head[1]);
    expect(players).toHaveLength(2);
    for (const [i, { head, position, feet }] of players.entries()) {
      expect(distance(head, bodies[i].head)).toBeLessThan(0.06);
      expect(distance(position, places[i])).toBeLessThan(0.1);
      expect(feet.length).toBeGreaterThan(0);
      for (const foot of feet) expect(distance(foot.position, places[i])).toBeLessThan(0.18);
    }
  });

  test('someone who sits on the floor is a player', () => {
    const body = poseBody({ ...standing([0.5, 0, 0.3], 1), crouch: 0.75 });
    const players = playersAmong(body);
    expect(players).toHaveLength(1);
    expect(nearestHead(players, body)).toBeLessThan(0.08);
  });

  test.each([0, 0.8, 2.4, 4])('someone who lies on the floor is a player, at %f radians', (yaw) => {
    const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
    const laid = ([x, y, z]) => [0.4 + cos * x + sin * (y - 0.9), 0.12 - z, 0.2 - sin * x + cos * (y - 0.9)];
    const upright = poseBody(standing([0, 0, 0], 0));
    const capsules = upright.capsules.map((each) => ({ ...each, from: laid(each.from), to: laid(each.to) }));
    const body = { ...upright, head: laid(upright.head), capsules };
    const players = playersAmong(body);
    expect(players).toHaveLength(1);
    expect(nearestHead(players, body)).toBeLessThan(0.2);
  });

  test('a bench that is put down is no player, and a book on it is no touch by someone who passes', () => {
    const { room } = installation;
    const bench = box([0.5, 0, 0.3], [1.6, 0.45, 0.4], MATERIALS.oak);
    const place = (...solids) =>
      play.rearrange({ ...installation, room: { ...room, solids: [...room.solids, ...solids] } });
    place(bench);
    expect(playersAmong()).toEqual([]);
    for (let frame = 0; frame < 70; frame++) play.step(0.2);
    place(bench, box([0.5, 0.45, 0.3], [0.2, 0.025, 0.14], MATERIALS.oak));
    const passing = walk(
      [
        [-0.8, 0, -0.15],
        [1.8, 0, -0.15],
      ],
      -Math.PI / 2,
      -Math.PI / 2,
    );
    const events = Array.from({ length: 32 }, (_, k) =>
      play.step(1 / 15, () => [{ body: poseBody(passing.at(k / 15)), spot: null }]),
    );
    expect(events.flatMap(({ touches }) => touches).filter(({ by }) => by === 'touch')).toEqual([]);
    expect(play.tracker.players.playersAt(play.time)).toHaveLength(1);
  });
});

test('the shadow of a Kinect v1’s emitter fires no shot when a player walks on', () => {
  const play = new OfflinePlay(install({ units: 1, sensor: 'kinect-v1' }));
  const at = (x) => () => [{ body: poseBody(standing([x, 0, -1.1], 0)), spot: null }];
  for (let frame = 0; frame < 50; frame++) play.step(0.2, at(0));
  const shots = Array.from({ length: 12 }, (_, k) => play.step(1 / 15, at(0.08 * k)).shots);
  expect(shots.flat()).toEqual([]);
  expect(play.tracker.players.playersAt(play.time)).toHaveLength(1);
});

describe('two sensors in a gym', () => {
  const play = new OfflinePlay(withUnits(gym(), 2));

  test('each ball is reported once, and is neither a touch nor a player', () => {
    for (const { errors, touches, extraPlayers } of throwBalls(play, 4))
      expect([errors.length, errors[0] < 0.05, touches, extraPlayers]).toEqual([1, true, 0, 0]);
  });

  test('runners keep their ids and their own two feet', () => {
    play.step(20);
    const score = runCrowd(play, 5, 2);
    expect(score).toMatchObject({ idChanges: 0, mostFeetDown: 2, balls: 0 });
    expect(score.feetFound / score.feetInView).toBeGreaterThan(0.95);
  });
});
