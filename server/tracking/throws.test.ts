import { expect, test } from 'vitest';
import { distance } from '../../shared/math/vec3.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { middleOf } from '../../shared/room/surface-frame.js';
import { Throws } from './throws.js';
import { UnseenFlights } from './unseen-flights.js';

const among = (...positions) =>
  new Throws({
    holderOf: () => (positions.length > 0 ? 1 : null),
    playersAt: () => positions.map((position) => ({ position })),
  });
const onWall = { position: [0, 1.5, -2], velocity: [0, 0, -10], ago: 0 };

test('a second sensor’s report and the bounce on the floor are not new throws', () => {
  const throws = among([0, 0, 2]);
  expect(throws.add([onWall], 1)).toEqual([{ by: 'ball', position: onWall.position, speed: 10, player: 1 }]);
  expect(throws.add([{ ...onWall, position: [0.02, 1.5, -2], ago: 0.02 }], 1.03)).toEqual([]);
  expect(throws.add([{ position: [0, 0, 1.3], velocity: [0, -5.4, 6], ago: 0 }], 1.55)).toEqual([]);
});

test('a slower ball that somebody else throws just after counts too', () => {
  const throws = among([0, 0, 2]);
  throws.add([onWall], 1);
  expect(throws.add([{ position: [2, 1, -2], velocity: [0, -1, -7], ago: 0 }], 1.4)).toHaveLength(1);
});

test('a rebound stands for an impact that was hidden, unless it leaves a player’s foot', () => {
  const rebound = { position: [0, 0, 0], velocity: [3, 4, 0], ago: 0.1, isRebound: true };
  expect(among([3, 0, 0]).add([rebound], 1)).toMatchObject([{ position: [0, 0, 0], speed: 5, player: null }]);
  expect(among([-0.4, 0, 0]).add([rebound], 1)).toEqual([]);
});

test('a ball that leaves the view is followed to the wall, unless a player is in its way', () => {
  const { surfaces } = sampleRoom('bare-box');
  const wall = surfaces.find(({ normal }) => normal[2] > 0.9);
  const z = middleOf(wall)[2];
  const flight = { position: [0, 1.5, z + 2.1], velocity: [1, 0, -10], radius: 0.1, ago: 0 };
  const flights = new UnseenFlights();
  flights.add(flight, 1, surfaces, [{ head: [0.1, 1.7, z + 1] }]);
  flights.add(flight, 1, surfaces, [{ head: [1, 1.7, z + 1] }]);
  expect(flights.take(1.1)).toEqual([]);
  const impacts = flights.take(1.3);
  expect(impacts).toHaveLength(1);
  expect(distance(impacts[0].position, [0.2, 1.5 - (9.81 * 0.2 ** 2) / 2, z])).toBeLessThan(0.002);
});
