import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../tests/support/arbitraries.js';
import { depthEdgeStep, depthToCloud } from '../geometry/depth-image.js';
import { unproject } from '../geometry/lens.js';
import { PlaneFitter } from '../geometry/plane.js';
import { NormalEquations } from '../math/normal-equations.js';
import { seededRandom } from '../math/random.js';
import { ResidualBatch } from '../math/residual-batch.js';
import { dot, pointAt, scale } from '../math/vec3.js';

test('a batch of residuals gives the equations that adding them one by one gives', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 22 }), fc.nat(300), fc.nat(), (size, count, seed) => {
      const random = seededRandom(seed);
      const [fast, plain] = [new NormalEquations(size), new NormalEquations(size)];
      const batch = new ResidualBatch(fast);
      for (let i = 0; i < count; i++) {
        const row = Array.from({ length: size + 1 }, () => random() - 0.5);
        batch.rows.set(row, batch.next());
        plain.add(row, row[size]);
      }
      batch.finish();
      expect([fast.hessian, fast.gradient]).toEqual([plain.hessian, plain.gradient]);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

function plainNormal(lens, depth, u, v) {
  const z = depth[v * lens.width + u];
  const fitter = new PlaneFitter();
  for (let row = v - 4; row <= v + 4; row += 2) {
    for (let column = u - 4; column <= u + 4; column += 2) {
      const near = column >= 0 && column < lens.width ? depth[row * lens.width + column] : 0;
      if (near > 0 && Math.abs(near - z) < 2 * depthEdgeStep(lens, z))
        fitter.add(...scale(unproject(lens, column, row), near));
    }
  }
  return z > 0 && fitter.weight >= 10 ? fitter.fit().normal : null;
}

test('normals are those of the plain plane fit, beside holes, steps and borders too', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 17, max: 30 }), fc.nat(), (stride, width, seed) => {
      const random = seededRandom(seed);
      const lens = { width, height: 15, fx: 365, fy: 365, cx: 200 * random(), cy: -90, k1: 0.05, k2: 0 };
      const slope = 0.02 * (random() - 0.5);
      const depth = Float32Array.from({ length: 15 * width }, (_, i) =>
        random() < 0.2 ? 0 : 3 + slope * (i % width) + (i % width > 12 ? 0.5 : 0) + 0.003 * random(),
      );
      const { points, normals, pixels } = depthToCloud(lens, depth, stride);
      const plain = [...depth.keys()]
        .map((pixel) => ({ pixel, u: pixel % width, v: Math.floor(pixel / width) }))
        .filter(({ u, v }) => u % stride === 0 && v % stride === 0)
        .map(({ pixel, u, v }) => ({ pixel, normal: plainNormal(lens, depth, u, v) }))
        .filter(({ normal }) => normal);
      expect([...pixels]).toEqual(plain.map(({ pixel }) => pixel));
      for (const [i, { normal }] of plain.entries()) {
        expect(Math.abs(dot(normal, pointAt(normals, i)))).toBeGreaterThan(0.99999);
        expect(dot(pointAt(points, i), pointAt(normals, i))).toBeLessThan(0);
      }
    }),
    { ...SEEDED, numRuns: 20 },
  );
});
