import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectNear, rigids, SEEDED, vectors } from '../../tests/support/arbitraries.js';
import { fitRigid } from './fit-rigid.js';
import { minimise } from './levenberg-marquardt.js';
import { NormalEquations } from './normal-equations.js';
import { sampleIndices, seededRandom } from './random.js';
import { ransac } from './ransac.js';
import { compose, invert, transform } from './rigid.js';
import { fromQuaternion, fromRotationVector, isRotation, rotate, toQuaternion } from './rotation.js';
import { quantile } from './statistics.js';

const TETRAHEDRON = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 2, 0],
  [0, 0, 3],
];

test('a quarter turn about Z takes X to Y', () => {
  expectNear(rotate(fromRotationVector([0, 0, Math.PI / 2]), [1, 0, 0]), [0, 1, 0]);
});

test('composing applies the right-hand transform first, and inverting undoes it', () => {
  fc.assert(
    fc.property(rigids, rigids, vectors(5), (a, b, point) => {
      expectNear(transform(compose(a, b), point), transform(a, transform(b, point)));
      expectNear(transform(invert(a), transform(a, point)), point);
    }),
    SEEDED,
  );
});

test('rotations survive being quaternions, half turns included', () => {
  const examples = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map((axis) => [{ rotation: fromRotationVector(axis.map((v) => v * Math.PI)) }]);
  fc.assert(
    fc.property(rigids, ({ rotation }) => expectNear(fromQuaternion(toQuaternion(rotation)), rotation)),
    { ...SEEDED, examples },
  );
});

test('fitRigid recovers a motion, also from flat points, and never returns a reflection', () => {
  fc.assert(
    fc.property(rigids, fc.constantFrom(3, 4), (motion, count) => {
      const source = TETRAHEDRON.slice(0, count);
      const fitted = fitRigid(
        source,
        source.map((point) => transform(motion, point)),
      );
      expectNear([...fitted.rotation, ...fitted.translation], [...motion.rotation, ...motion.translation], 1e-7);
    }),
    SEEDED,
  );
  expect(
    isRotation(
      fitRigid(
        TETRAHEDRON,
        TETRAHEDRON.map(([x, y, z]) => [-x, y, z]),
      ).rotation,
    ),
  ).toBe(true);
});

test('samples have no repeats', () => {
  fc.assert(
    fc.property(fc.integer(), fc.nat(50), fc.nat(60), (seed, count, wanted) => {
      const sample = sampleIndices(seededRandom(seed), count, wanted);
      expect(new Set(sample.filter((index) => index >= 0 && index < count)).size).toBe(Math.min(count, wanted));
    }),
    SEEDED,
  );
});

test('RANSAC finds a value among 60% outliers', () => {
  const random = seededRandom(3);
  const values = Array.from({ length: 200 }, (_, i) => (i < 80 ? 7 + 0.01 * random() : 100 * random() + 10));
  const fit = (indices) => indices.reduce((total, i) => total + values[i], 0) / indices.length;
  const report = ransac(
    { count: 200, sampleSize: 2, fit, error: (model, i) => Math.abs(model - values[i]) },
    { threshold: 0.05, random },
  );
  expect(report.model).toBeCloseTo(7.005, 2);
  expect(report.inliers).toHaveLength(80);
});

test('Levenberg-Marquardt follows Rosenbrock’s valley to its end', () => {
  const evaluate = ([x, y], equations) => {
    equations?.add([-20 * x, 10], 10 * (y - x * x));
    equations?.add([-1, 0], 1 - x);
    return 100 * (y - x * x) ** 2 + (1 - x) ** 2;
  };
  expectNear(
    minimise({ unknowns: 2, evaluate, step: ([x, y], [dx, dy]) => [x + dx, y + dy] }, [-1.2, 1], 200).state,
    [1, 1],
    1e-4,
  );
});

test('normal equations with an unconstrained unknown have no solution', () => {
  const equations = new NormalEquations(2);
  equations.add([1, 0], 3);
  expect(equations.solve()).toBeNull();
});

test('a quantile is what sorting would give, with ties, infinities and NaNs', () => {
  const values = fc.array(fc.oneof(fc.double(), fc.nat(3)), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(values, fc.double({ min: 0, max: 1, noNaN: true }), (numbers, share) => {
      const rank = Math.min(numbers.length - 1, Math.floor(share * numbers.length));
      expect(quantile(numbers, share) + 0).toBe(new Float64Array(numbers).sort()[rank] + 0);
    }),
    SEEDED,
  );
});
