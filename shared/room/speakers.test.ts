import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boxRoom } from './box-room.js';
import { speakerGains, speakersOf } from './speakers.js';
import { checkTag } from './tags.js';
import { virtualRig } from './virtual-rig.js';

const rig = virtualRig(boxRoom([5, 2.6, 4]));
const tag = (name, centre) => ({ name, centre, size: [0.2, 0.2, 0.2], yaw: 0 });

test('with no tags one unit plays, with its first channel to the left of its picture', () => {
  const pair = speakersOf(rig, [], () => true);
  expect(pair.map(({ unit, channel }) => `${unit} ${channel}`)).toEqual(['virtual-1 0', 'virtual-1 1']);
  const [x, , , y, , , z] = rig.projectors[0].worldFromProjector.rotation;
  const [left, right] = speakerGains(pair, [2 * x, 1 + y, 2 * z]);
  expect(right).toBeGreaterThan(2 * left);
});

test('tags place the speakers, and the sound of a unit that is away moves to the others', () => {
  const tags = [
    tag('speaker:virtual-2:1', [1, 1, 1]),
    tag('speaker:virtual-3:4', [0, 1, 0]),
    tag('fragile', [0, 0, 0]),
  ];
  const playing = (...away) =>
    speakersOf(rig, tags, (unit) => !away.includes(unit)).map(({ unit, channel }) => [unit, channel]);
  expect(playing()).toEqual([
    ['virtual-2', 0],
    ['virtual-3', 3],
  ]);
  expect(playing('virtual-2')).toEqual([['virtual-3', 3]]);
  expect(playing('virtual-1', 'virtual-2', 'virtual-3')).toEqual([
    ['virtual-4', 0],
    ['virtual-4', 1],
  ]);
});

test('a speaker’s tag without a channel is refused', () => {
  expect(() => checkTag(boxRoom([5, 2.6, 4]), tag('speaker:left', [0, 1, 0]))).toThrow('speaker:UNIT:CHANNEL');
});

test('a sound has the same power everywhere', () => {
  const place = fc.tuple(...[0, 1, 2].map(() => fc.double({ min: -20, max: 20, noNaN: true })));
  fc.assert(
    fc.property(fc.array(place, { minLength: 1, maxLength: 8 }), fc.option(place), (positions, at) => {
      const gains = speakerGains(
        positions.map((position) => ({ position })),
        at,
      );
      expect(Math.hypot(...gains)).toBeCloseTo(1);
    }),
    { seed: 1 },
  );
});
