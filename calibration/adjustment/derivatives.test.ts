import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NormalEquations } from '../../shared/math/normal-equations.js';
import { compose, fromTwist, invert } from '../../shared/math/rigid.js';
import { expectNear, lenses, rigids, SEEDED, vectors } from '../../tests/support/arbitraries.js';
import { overlapCost, viewCost } from './costs.js';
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

test('noisy readings cost the same in a room of any size, so the adjustment gains nothing by shrinking it', () => {
  const lens = { width: 1280, height: 720, fx: 800, fy: 800, cx: 640, cy: 360, k1: 0, k2: 0 };
  const costsAt = (size, [x, y, z]) => {
    const sensorAt = (across) => ({
      ...BIAS,
      offset: size * BIAS.offset,
      scale: size * BIAS.scale,
      worldFromSensor: fromTwist([0, 0, 0, size * across, 0, 0]),
    });
    const projector = { lens, projectorFromWorld: fromTwist([0, 0, 0, size * 0.5, 0, 0]) };
    const point = [x, y, z + 3];
    const view = { points: point, normals: NORMAL, pixels: [700, 400], confidences: [1], sources: [0] };
    const matches = { first: [point], second: [[x, y, 3]], firstNormals: [NORMAL], secondNormals: [NORMAL] };
    const noise = { pixel: 0.1, relativeDepth: 0.005 };
    return [
      viewCost(sensorAt(0), projector, view, noise, 1, new NormalEquations(PIXEL_TERM_UNKNOWNS)),
      overlapCost(sensorAt(0), sensorAt(0.02), matches, 1, new NormalEquations(2 * SENSOR_UNKNOWNS)),
    ];
  };
  fc.assert(
    fc.property(vectors(0.5), (point) => expectNear(costsAt(0.9, point), costsAt(1, point), 1e-9)),
    { ...SEEDED, numRuns: 30 },
  );
});
