import { describe, expect, test } from 'vitest';
import { SensorHealth } from '../../../server/tracking/sensor-health.js';
import { median } from '../../../shared/math/statistics.js';
import { distance } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import { standing, touch } from '../../../simulator/people/gestures.js';
import { poseBody } from '../../../simulator/scene/body.js';
import { box, MATERIALS } from '../../../simulator/scene/furniture.js';
import { OfflinePlay } from '../../../tests/harness/offline-play.js';
import { runTrials } from '../../../tests/harness/player-trials.js';

const installation = install({ units: 1, errors: 'nominal' });
const posed = (posture, spot = null) => [{ body: poseBody(posture), spot }];
const run = (play, frames, seconds, people) => Array.from({ length: frames }, () => play.step(seconds, people));
const touchesOf = (events) => events.flatMap(({ touches }) => touches).filter(({ by }) => by === 'touch');
const shotsOf = (events) => events.flatMap(({ shots }) => shots);

describe('one Kinect v2 in the living room', () => {
  const play = new OfflinePlay(installation);

  test.each([
    ['touch', 0.03],
    ['stomp', 0.03],
    ['shot', 0.015],
  ])('finds each %s once', (gesture, tolerance) => {
    const seen = runTrials(play, gesture, 8, 2).filter(({ isSeen }) => isSeen);
    expect(seen.length).toBeGreaterThan(2);
    expect(seen.map(({ errors }) => errors.length)).toEqual(seen.map(() => 1));
    expect(median(seen.map(({ errors }) => errors[0]))).toBeLessThan(tolerance);
  });

  const stance = standing([0.1, 0, -1.32], 0);
  const onWall = (x, gap) => posed(touch(stance, [x, 1.1, -1.85], [0, 0, 1], gap).at(0.7));

  test.each([0.08, 0.15])('a palm hovering at %f m is no touch', (gap) => {
    expect(touchesOf(run(play, 6, 0.1, () => onWall(0.45, gap)))).toEqual([]);
  });

  test('a palm lands, slides and lifts, at uneven frame rates', () => {
    run(play, 3, 0.05, () => onWall(0.45, 0.1));
    const slide = [0.05, 0.2, 0.033, 0.3].map((seconds, k) => play.step(seconds, () => onWall(0.45 + 0.04 * k, 0)));
    const touches = touchesOf([...slide, ...run(play, 4, 0.05, () => onWall(0.57, 0.1))]);
    expect(touches.map(({ phase }) => phase)).toEqual(['down', 'move', 'move', 'move', 'up']);
    expect(new Set(touches.map(({ id }) => id)).size).toBe(1);
    expect(touches[0].speed).toBeGreaterThan(1);
    expect(touches[0].normal[2]).toBeGreaterThan(0.95);
    expect(touches[0].player).toBe(play.tracker.players.playersAt(play.time)[0].id);
  });

  test('a raised hand is not the head, and a player who stands still is not absorbed', () => {
    const posture = { ...standing([0, 0, -1.3], 0), hand: { point: [0.25, 2, -1.3], normal: [0, 0, 1], share: 1 } };
    run(play, 100, 3, () => posed(posture));
    const players = play.tracker.players.playersAt(play.time);
    expect(players).toHaveLength(1);
    expect(distance(players[0].head, poseBody(posture).head)).toBeLessThan(0.05);
  });

  test('a thick sleeve that reaches out is not a second player', () => {
    const body = poseBody(standing([0, 0, -1.3], 0));
    body.capsules.push({ from: [0.2, 1.35, -1.3], to: [0.8, 1.55, -1.3], radius: 0.07, part: 'shirt' });
    run(play, 5, 0.1, () => [{ body, spot: null }]);
    expect(play.percepts[0].people).toHaveLength(1);
  });

  test('a held trigger is one shot however it sweeps, and a blinking lamp is soon ignored', () => {
    const sweep = Array.from({ length: 10 }, (_, k) =>
      play.step(1 / 30, () => posed(stance, [0.6 + 0.05 * k, 1.3, -1.85])),
    );
    expect(shotsOf(sweep)).toHaveLength(1);
    const blinks = Array.from({ length: 16 }, (_, k) =>
      play.step(0.3, () => posed(stance, k % 2 ? [-0.6, 1.2, -1.85] : null)),
    );
    expect(shotsOf(blinks.slice(8))).toEqual([]);
  });

  test('moved furniture becomes part of the room, and can then be touched', () => {
    const solids = [...installation.room.solids, box([0.3, 0, -0.7], [0.7, 0.75, 0.5], MATERIALS.oak)];
    play.rearrange({ ...installation, room: { ...installation.room, solids } });
    run(play, 100, 0.15);
    expect(play.percepts[0]).toMatchObject({ people: [], contacts: [] });
    const target = [0.2, 0.75, -0.7];
    const slap = touch(standing([0.2, 0, -1.35], Math.PI), target, [0, 1, 0]);
    const frames = Array.from({ length: 11 }, (_, k) => play.step(1 / 15, () => posed(slap.at(k / 15))));
    const touches = touchesOf(frames).filter(({ phase }) => phase === 'down');
    expect(touches).toHaveLength(1);
    expect(distance(touches[0].position, target)).toBeLessThan(0.04);
  });
});

test('drift, interference and a glossy screen give no touch, and are reported', () => {
  const play = new OfflinePlay(install({ units: 3 }));
  const conditions = { drift: { mmPerSecond: 1, since: 0 }, interference: { biasMm: 30, holeShare: 0.2, period: 3 } };
  play.world.apply({ type: 'conditions', time: 0, conditions });
  const health = new SensorHealth();
  const note = () => {
    for (const [unit, percepts] of play.percepts.entries())
      health.add({ ...percepts, sensor: `unit-${unit + 1}`, time: play.time }, play.time);
  };
  note();
  for (let frame = 0; frame < 60; frame++) {
    expect(play.step(0.17)).toEqual({ touches: [], shots: [], balls: [] });
    expect(play.tracker.players.playersAt(play.time)).toEqual([]);
    note();
  }
  const { sensors, interference } = health.report(play.rig, play.time);
  expect(interference).toContainEqual(['unit-1', 'unit-2']);
  expect(sensors[2].deadAreas.some(({ centre }) => distance(centre, [2.52, 1, 0.55]) < 0.4)).toBe(true);
});
