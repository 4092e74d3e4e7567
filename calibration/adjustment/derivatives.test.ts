import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { compose, fromTwist, invert } from '../../shared/math/rigid.js';
import { lenses, rigids, SEEDED, vectors } from '../../tests/support/arbitraries.js';
import { overlapCost } from './costs.js';
import { PIXEL_TERM_UNKNOWNS, PixelTerm } from './pixel-term.js';
import { SENSOR_UNKNOWNS, stepProjector, stepSensor } from './state.js';

const STEP = 1e-6;
const BIAS = { offset: 0.01, scale: 1.004, spread: 0.995, color: [0.002, -0.001, 0.001, 0.003, 0.0005, -0.0007] };
const NORMAL = [0.36, -0.48, -0.8];

/** Central differences of `valueAt` by each of `count` unknowns, against `analytic`. */
function expectGradient(analytic, valueAt) {
  analytic.forEach((slope, unknown) => {
    const [ahead, behind] = [STEP, -STEP].map((step) =>
      valueAt(Array.from(analytic, (_, i) => (i === unknown ? step : 0))),
    );
    expect(Math.abs((ahead - behind) / (2 * STEP) - slope)).toBeLessThan(1e-3 + 1e-4 * Math.abs(slope));
  });
}

test('the Gray-code term’s derivatives match finite differences', () => {
  fc.assert(
    fc.property(rigids, lenses, vectors(0.3), vectors(0.8), (worldFromSensor, lens, shift, [x, y, z]) => {
      const sensor = { ...BIAS, worldFromSensor };
      const projector = { lens, projectorFromWorld: compose(fromTwist([...shift, ...shift]), invert(worldFromSensor)) };
      const termAt = (delta) => {
        const term = new PixelTerm(stepSensor(sensor, delta), stepProjector(projector, delta.slice(SENSOR_UNKNOWNS)));
        term.evaluate({ points: [x, y, z + 3], normals: NORMAL }, 0, 0, true);
        return term;
      };
      const { uJacobian, vJacobian } = termAt(Array(PIXEL_TERM_UNKNOWNS).fill(0));
      expectGradient(uJacobian, (delta) => termAt(delta).u);
      expectGradient(vJacobian, (delta) => termAt(delta).v);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

test('the overlap term’s gradient matches finite differences', () => {
  fc.assert(
    fc.property(rigids, rigids, vectors(1), (a, b, [x, y, z]) => {
      const [first, second] = [a, b].map((worldFromSensor) => ({ ...BIAS, worldFromSensor }));
      const matches = {
        first: [[x, y, z + 3]],
        second: [[y, x, 2]],
        firstNormals: [NORMAL],
        secondNormals: [[0, 0.6, -0.8]],
      };
      const equations = new NormalEquations(2 * SENSOR_UNKNOWNS);
      overlapCost(first, second, matches, 1, equations);
      expectGradient(
        equations.gradient,
        (delta) =>
          overlapCost(
            stepSensor(first, delta),
            stepSensor(second, delta.slice(SENSOR_UNKNOWNS)),
            matches,
            1,
            new NormalEquations(equations.size),
          ) / 2,
      );
    }),
    { ...SEEDED, numRuns: 30 },
  );
});
