import fc from 'fast-check';
import { expect } from 'vitest';
import { fromRotationVector } from '../../shared/math/rotation.js';

export const SEEDED = { seed: 20_141_005, numRuns: 100 };

/** Evenly spread, unlike `fc.double`, which favours tiny numbers. */
export const between = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
export const vectors = (reach) => fc.tuple(between(-reach, reach), between(-reach, reach), between(-reach, reach));
export const rigids = fc.record({ rotation: vectors(Math.PI).map(fromRotationVector), translation: vectors(5) });

export const lenses = fc.record({
  width: fc.constant(1280),
  height: fc.constant(720),
  fx: between(900, 2500),
  fy: between(900, 2500),
  cx: between(500, 800),
  cy: between(-150, 870),
  k1: between(-0.05, 0.05),
  k2: between(-0.01, 0.01),
});

export function expectNear(actual, expected, tolerance = 1e-9) {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(Math.abs(actual[i] - value)).toBeLessThanOrEqual(tolerance);
}
