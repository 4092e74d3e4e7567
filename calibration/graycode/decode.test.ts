import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gaussian, seededRandom } from '../../shared/math/random.js';
import { median } from '../../shared/math/statistics.js';
import { SEEDED } from '../../tests/support/arbitraries.js';
import { decodePlainly } from '../../tests/support/plain-gray-codes.js';
import { disturbedPairs } from './consistency.js';
import { decodeGrayCodes } from './decode.js';
import { grayCodePattern, patternCount } from './patterns.js';

const PROJECTOR = { width: 1280, height: 720 };
const COUNT = 3000;
const random = seededRandom(1);
const POSITIONS = Array.from({ length: COUNT }, () => [20 + 1240 * random(), 20 + 680 * random()]);

function blurredAt(mask, position, sigma) {
  let [lit, total] = [0, 0];
  for (let offset = -3 * sigma; offset <= 3 * sigma; offset += sigma / 4) {
    const weight = Math.exp(-0.5 * (offset / sigma) ** 2);
    lit += weight * mask[Math.round(position + offset)];
    total += weight;
  }
  return lit / total;
}

/** Camera pixels that each look at one of `POSITIONS`. The first `unlit` see only room light. */
function photograph({ blur = 0.6, ambient = 0.05, direct = 0.5, unlit = 0, gainOf = () => 1 } = {}) {
  const noise = seededRandom(2);
  return Array.from({ length: patternCount(PROJECTOR) }, (_, index) => {
    const [{ columns, rows }] = grayCodePattern(PROJECTOR, index);
    return Uint8Array.from(POSITIONS, ([u, v], i) => {
      const light = ambient + (i < unlit ? 0 : direct * blurredAt(columns, u, blur) * blurredAt(rows, v, blur));
      return Math.min(255, Math.max(0, Math.round(255 * (gainOf(index) * light) ** (1 / 2.2) + 1.2 * gaussian(noise))));
    });
  });
}

function codesOf(frames, projector = PROJECTOR) {
  const { columns, rows, contrast } = decodeGrayCodes(frames, projector);
  return Array.from(contrast, (level, i) =>
    level ? { column: columns.step * columns.positions[i], row: rows.step * rows.positions[i], contrast: level } : null,
  );
}

const errorsOf = (frames) =>
  codesOf(frames).flatMap((code, i) =>
    code ? Math.hypot(code.column - POSITIONS[i][0], code.row - POSITIONS[i][1]) : [],
  );

function expectPlainResult(frames, projector = PROJECTOR) {
  const [fast, plain] = [codesOf(frames, projector), decodePlainly(frames, projector)];
  expect(fast.map((code) => code?.contrast)).toEqual(plain.map((code) => code?.contrast));
  const gaps = plain.map((code, i) =>
    code ? Math.abs(code.column - fast[i].column) + Math.abs(code.row - fast[i].row) : 0,
  );
  expect(Math.max(...gaps)).toBeLessThan(Math.max(projector.width, projector.height) / 5000);
}

test('the kernel agrees with the plain version on any levels', () => {
  const side = fc.integer({ min: 200, max: 4096 });
  fc.assert(
    fc.property(side, side, fc.nat(), (width, height, seed) => {
      const level = seededRandom(seed);
      const frames = Array.from({ length: patternCount({ width, height }) }, () =>
        Uint8Array.from({ length: 1001 }, () => 256 * level()),
      );
      expectPlainResult(frames, { width, height });
    }),
    { ...SEEDED, numRuns: 10 },
  );
});

test('every pixel of any projector decodes to itself', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 64, max: 4096 }),
      fc.integer({ min: 64, max: 2400 }),
      fc.nat(),
      fc.nat(),
      (width, height, x, y) => {
        const projector = { width, height };
        const frames = Array.from({ length: patternCount(projector) }, (_, index) => {
          const [{ columns, rows }] = grayCodePattern(projector, index);
          return Uint8Array.of(20 + 200 * columns[x % width] * rows[y % height]);
        });
        expect(codesOf(frames, projector)).toEqual([{ column: x % width, row: y % height, contrast: 200 }]);
      },
    ),
    { ...SEEDED, numRuns: 25 },
  );
});

test.each([
  // Whole pixels alone would give 0.4.
  ['sharp', {}, 0.3],
  ['blurred', { blur: 2.5 }, 0.9],
  ['dim', { ambient: 0.3, direct: 0.045 }, 0.5],
  ['clipped', { ambient: 0.3, direct: 2 }, 0.45],
  [
    'under moving exposure',
    { ambient: 0.3, direct: 0.06, unlit: 300, gainOf: (index) => (index % 22 === 0 ? 0.75 : 1) },
    0.5,
  ],
])('%s stripes decode to a fraction of a pixel', (_, options, limit) => {
  const frames = photograph(options);
  expectPlainResult(frames);
  const errors = errorsOf(frames);
  expect(errors.length).toBeGreaterThan(0.85 * COUNT);
  expect(median(errors)).toBeLessThan(limit);
  expect(errors.filter((error) => error > 8).length).toBeLessThan(0.005 * COUNT);
});

test('light that only bounced, which follows just the widest stripes, is no code', () => {
  const noise = seededRandom(4);
  const frames = Array.from({ length: 42 }, (_, index) =>
    Uint8Array.from({ length: COUNT }, () => 60 + (index % 22 < 8 && index % 2 === 0 ? 30 : 0) + 1.2 * gaussian(noise)),
  );
  expect(errorsOf(frames).length).toBeLessThan(0.01 * COUNT);
});

test('a stale frame and a passer-by spoil their own pairs and no others', () => {
  const frames = photograph({ gainOf: (index) => (index === 1 ? 1.3 : 1) });
  expect(disturbedPairs(frames)).toEqual([]);
  frames[15] = frames[14];
  frames[30] = frames[30].slice().fill(30, 0, 0.05 * COUNT);
  expect(disturbedPairs(frames)).toEqual([7, 15]);
});

test('a wrong number of frames is refused', () => {
  expect(() => decodeGrayCodes([new Uint8Array(1)], PROJECTOR)).toThrow(/needs 42 frames/);
});
