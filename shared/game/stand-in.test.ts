import { expect, test } from 'vitest';
import { distance } from '../math/vec3.js';
import { boxRoom } from '../room/box-room.js';
import { GameRuntime } from './runtime.js';
import { StandIn } from './stand-in.js';

test('a long way is worked out over several steps, and then walked to its end', () => {
  const { space } = new GameRuntime({ state: {}, kinds: {} }, { room: boxRoom([80, 3, 2]), rig: null, seed: 1 });
  const walker = new StandIn(1, [-39, 1.6, 0], space);
  walker.goTo([39, 0, 0]);
  walker.step(0.1);
  expect([walker.isWalking, walker.head]).toEqual([true, [-39, 1.6, 0]]);
  for (let step = 0; step < 1000 && walker.isWalking; step++) walker.step(0.1);
  expect(distance(walker.head, [39, 1.6, 0])).toBeLessThan(0.1);
});
