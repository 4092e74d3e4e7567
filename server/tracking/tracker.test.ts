import { expect, test } from 'vitest';
import { gaussian, seededRandom } from '../../shared/math/random.js';
import { distance } from '../../shared/math/vec3.js';
import { Tracker } from './tracker.js';

const seeing = (sensor, time, more) => ({
  sensor,
  time,
  people: [],
  contacts: [],
  shots: [],
  disturbedShare: 0,
  ...more,
});
const person = (head, hand = null) => ({ head, isWhole: true, hand });

test.each([1, 2, 3])('six players keep their ids as they cross and pass between sensors (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const tracker = new Tracker();
  // Lanes 35 cm apart, walked in opposite directions.
  const headAt = (i, time) => [(i % 2 ? 1 : -1) * (1.2 * time - 2.4), 1.6 + 0.02 * i, 0.35 * i];
  const ids = new Map();
  for (let time = 0; time < 4; time += 0.02 + 0.1 * random()) {
    for (const [sensor, side, lag] of [
      ['left', -1, 0],
      ['right', 1, 0.02],
    ]) {
      const heads = [0, 1, 2, 3, 4, 5]
        .map((i) => headAt(i, time - lag))
        .filter(([x]) => side * x > -0.3 && random() > 0.1);
      const people = heads.map((head) => person(head.map((value) => value + 0.015 * gaussian(random))));
      tracker.add(seeing(sensor, time - lag, { people }));
    }
    for (const { id, head } of tracker.players.playersAt(time)) {
      const lane = Math.round(head[2] / 0.35);
      expect(ids.get(lane) ?? id).toBe(id);
      ids.set(lane, id);
    }
  }
  expect(new Set(ids.values()).size).toBe(6);
});

test('a player whose head reaches the edge of the image is in every frame', () => {
  const tracker = new Tracker();
  const counts = Array.from({ length: 20 }, (_, frame) => {
    tracker.add(seeing('a', frame / 30, { people: [{ ...person([frame / 30, 1.7, 0]), isWhole: frame < 10 }] }));
    return tracker.players.playersAt(frame / 30, 0.05).length;
  });
  expect(counts.slice(1)).toEqual(Array(19).fill(1));
});

test('a head is predicted over the delay', () => {
  const tracker = new Tracker();
  for (let frame = 0; frame <= 30; frame++)
    tracker.add(seeing('a', frame / 30, { people: [person([frame / 30, 1.7, 0])] }));
  expect(distance(tracker.players.playersAt(1.15)[0].head, [1.15, 1.7, 0])).toBeLessThan(0.01);
});

test('one touch seen by two sensors is one down and one up', () => {
  const tracker = new Tracker();
  const contact = (id, x) => ({ contacts: [{ id, by: 'touch', position: [x, 1, 0], normal: [0, 0, 1], speed: 1 }] });
  const phases = [
    seeing('a', 0, contact(7, 0)),
    seeing('b', 0.4, contact(3, 0.03)),
    seeing('a', 0.5),
    seeing('b', 0.6),
    seeing('a', 0.7, contact(8, 0)),
  ].map((observation) => tracker.add(observation).touches.map(({ phase }) => phase));
  expect(phases).toEqual([['down'], [], [], ['up'], ['down']]);
  expect(tracker.expire(5).map(({ phase }) => phase)).toEqual(['up']);
});

test('one shot seen twice is one shot, by the player who points at it', () => {
  const tracker = new Tracker();
  const people = [person([0, 1.7, -1]), person([2, 1.7, 1], [1.7, 1.45, 0.5])];
  tracker.add(seeing('a', 0, { people }));
  const { shots } = tracker.add(seeing('a', 0.03, { people, shots: [[0, 1.3, -2]] }));
  expect(shots).toEqual([{ by: 'shot', position: [0, 1.3, -2], player: 2 }]);
  expect(tracker.add(seeing('b', 0.1, { shots: [[0.02, 1.3, -2]] })).shots).toEqual([]);
});

test('a foot that stays down through a cut connection lands once, and the next one lands too', () => {
  const tracker = new Tracker();
  const foot = (id) => ({ contacts: [{ id, by: 'stomp', position: [0, 0, 0], normal: [0, 1, 0], speed: 1 }] });
  const phases = [
    ...tracker.add(seeing('left', 0, foot(1))).touches,
    ...tracker.add(seeing('right', 0, foot(7))).touches,
    ...tracker.expire(2),
    ...tracker.add(seeing('left', 3, foot(1))).touches,
    ...tracker.add(seeing('right', 3, foot(7))).touches,
    ...tracker.add(seeing('left', 4)).touches,
    ...tracker.add(seeing('left', 5, foot(1))).touches,
  ].map(({ phase }) => phase);
  expect(phases).toEqual(['down', 'up', 'down']);
});

test('a foot whose landing only one unit reported before a cut does not land again when the other is back', () => {
  const tracker = new Tracker();
  const foot = { contacts: [{ id: 1, by: 'stomp', position: [0, 0, 0], normal: [0, 1, 0], speed: 1 }] };
  tracker.add(seeing('right', -0.1));
  tracker.add(seeing('left', 0, foot));
  tracker.expire(2);
  expect(tracker.add(seeing('right', 3, foot)).touches).toEqual([]);
  tracker.add(seeing('right', 4));
  expect(tracker.add(seeing('right', 5, foot)).touches).toMatchObject([{ phase: 'down' }]);
});

test('a shot and a tap that a stalled unit reports ten seconds late do not count again', () => {
  const tracker = new Tracker();
  const both = {
    shots: [[1, 1, 1]],
    contacts: [{ id: 1, by: 'touch', position: [0, 1, 0], normal: [0, 0, 1], speed: 1 }],
  };
  tracker.add(seeing('left', 0, both));
  for (const time of [0.3, 10]) tracker.add(seeing('left', time));
  expect(tracker.add(seeing('right', 0.02, both))).toEqual({ touches: [], shots: [], balls: [] });
});
