import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cropWithout } from '../../shared/devices/image.js';
import { SEEDED } from '../../tests/support/arbitraries.js';
import { BLOCK, touch } from './footprint.js';
import { partsOfOthers, planRounds } from './rounds.js';

const [COLUMNS, ROWS] = [16, 9];
const placeOf = (block) => [block % COLUMNS, Math.floor(block / COLUMNS)];
const footprintOf = (isLit) => ({
  columns: COLUMNS,
  blocks: Uint8Array.from({ length: COLUMNS * ROWS }, (_, block) => Number(isLit(...placeOf(block)))),
});
const litIn = ({ blocks }) => [...blocks.keys()].filter((block) => blocks[block]).map(placeOf);
const band = (from, to) => footprintOf((x) => x >= from && x < to);
const discs = fc
  .tuple(fc.nat(COLUMNS - 1), fc.nat(ROWS - 1), fc.nat(4))
  .map(([cx, cy, radius]) => footprintOf((x, y) => Math.hypot(x - cx, y - cy) <= radius));

test.each([2, 3, 8, 64])('%i projectors along a wall need two rounds, in whatever order they are listed', (count) => {
  // Each sensor sees its own picture, and a part of each neighbour's at the edges of its image.
  const lightOf = (i) =>
    new Map([
      [`${i - 1}`, band(12, 16)],
      [`${i}`, band(2, 14)],
      [`${i + 1}`, band(0, 4)],
    ]);
  const all = [...Array(count).keys()];
  fc.assert(
    fc.property(fc.shuffledSubarray(all, { minLength: count }), (order) => {
      expect(planRounds(order, lightOf)).toHaveLength(2);
    }),
    { ...SEEDED, numRuns: 5 },
  );
});

test('footprints touch when any two of their blocks are within two steps', () => {
  fc.assert(
    fc.property(discs, discs, (a, b) => {
      const isNear = ([x, y]) => litIn(b).some(([u, v]) => Math.max(Math.abs(x - u), Math.abs(y - v)) <= 2);
      expect(touch(a, b)).toBe(litIn(a).some(isNear));
    }),
    SEEDED,
  );
});

test('a sensor that gives no footprints sees one projector at a time', () => {
  const lights = [new Map([['old', null]]), new Map([['old', null]]), new Map([['new', band(0, 16)]])];
  expect(planRounds([0, 1, 2], (i) => lights[i])).toEqual([[0, 2], [1]]);
});

test('every projector has one turn, and its photographs keep all of its light and none of another’s', () => {
  const lights = fc.array(fc.array(fc.tuple(fc.constantFrom('a', 'b'), discs)).map((all) => new Map(all)));
  const whole = { x: 0, y: 0, width: BLOCK * COLUMNS, height: BLOCK * ROWS };
  const white = { ...whole, channels: 1, data: new Uint8Array(whole.width * whole.height).fill(255) };
  fc.assert(
    fc.property(lights, (all) => {
      const rounds = planRounds(all, (light) => light);
      expect(
        rounds
          .flat()
          .map((light) => all.indexOf(light))
          .sort((a, b) => a - b),
      ).toEqual([...all.keys()]);
      for (const round of rounds) {
        for (const [own, sensor] of round.flatMap((light) => [...light.keys()].map((name) => [light, name]))) {
          const { data } = cropWithout(white, whole, partsOfOthers(sensor, own, round));
          for (const light of round.filter((each) => each.has(sensor))) {
            const levels = litIn(light.get(sensor)).map(([x, y]) => data[BLOCK * (y * whole.width + x)]);
            expect(new Set(levels)).toEqual(new Set([light === own ? 255 : 0]));
          }
        }
      }
    }),
    SEEDED,
  );
});
