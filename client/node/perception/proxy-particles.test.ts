import { expect, test } from 'vitest';
import { defineGame } from '../../../api/game.js';
import { preparePhysics } from '../../../shared/game/physics.js';
import { GameRuntime } from '../../../shared/game/runtime.js';
import { median } from '../../../shared/math/statistics.js';
import { boxRoom } from '../../../shared/room/box-room.js';
import { install } from '../../../simulator/installation.js';
import { standing } from '../../../simulator/people/gestures.js';
import { poseBody } from '../../../simulator/scene/body.js';
import { box, MATERIALS } from '../../../simulator/scene/furniture.js';
import { rectangularRoom } from '../../../simulator/scene/rooms.js';
import { flowPairs } from '../../../tests/harness/flow-truth.js';
import { OfflinePlay } from '../../../tests/harness/offline-play.js';

test('flow on moving bodies is right to a fraction of a pixel', () => {
  const samples = flowPairs(install({ units: 1 }), 5).flatMap((pair) => pair.samples);
  expect(median(samples.map(({ truth }) => Math.hypot(...truth)))).toBeGreaterThan(1);
  expect(median(samples.map(({ truth, found }) => Math.hypot(truth[0] - found[0], truth[1] - found[1])))).toBeLessThan(
    0.5,
  );
});

test.each([1, -1])('a simulated hand sweeps a ball along a table by friction (direction %i)', async (direction) => {
  const [top, radius] = [0.75, 0.1];
  const room = rectangularRoom('table', 4.5, 3.6, 2.6, [box([0, 0, -0.2], [1.6, top, 0.7], MATERIALS.oak)]);
  const play = new OfflinePlay(install({ room, units: 1 }));
  play.wantsParticles = true;
  await preparePhysics();
  const mesh = {
    positions: Float32Array.of(-2, top, -2, -2, top, 2, 2, top, 2, 2, top, -2),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  };
  const games = [0.8, 0].map((friction) => {
    const game = new GameRuntime(
      defineGame({ state: {}, kinds: { ball: {} }, physics: { ball: { friction, bounce: 0 } } }),
      {
        room: { ...boxRoom([4.5, 2.6, 3.6]), mesh: { ...boxRoom([4.5, 2.6, 3.6]).mesh, ...mesh } },
        rig: null,
        seed: 1,
      },
    );
    return { game, ball: game.spawn('ball', { position: [0, top + radius, -0.3], radius }) };
  });
  // The palm presses down flat on top of the ball, and then moves sideways.
  for (let frame = 0; frame < 40; frame++) {
    const x = direction * 0.01 * Math.max(0, frame - 15);
    const y = top + 2 * radius + 0.022 + 0.01 * Math.max(0, 10 - frame);
    const hand = { point: [x, y, -0.3], normal: [0, 1, 0], share: 1 };
    play.step(1 / 30, () => [{ body: poseBody({ ...standing([0.2, 0, -0.85], Math.PI), hand }), spot: null }]);
    for (const { game } of games) {
      game.particles.set('unit-1', play.percepts[0].particles, game.time);
      game.step();
      game.step();
    }
  }
  const [gripped, slippery] = games.map(({ ball }) => ball.position);
  // A ball that rolls without slipping goes half as far as the hand's 24 cm.
  expect(Math.abs(gripped[0] - direction * 0.12)).toBeLessThan(0.06);
  expect(gripped[1]).toBeCloseTo(top + radius, 1);
  expect(Math.abs(slippery[0] - direction * 0.12)).toBeGreaterThan(0.06);
});
