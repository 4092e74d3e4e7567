import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dot, normalize, subtract } from '../../../shared/math/vec3.js';
import { between, SEEDED, vectors } from '../../../tests/support/arbitraries.js';
import { BLOCK_VOXELS, DistanceField, VOXEL_FIELDS, VOXEL_M } from './fusion.js';

const surfels = fc.record({
  point: vectors(0.05).map((point) => point.map(Math.fround)),
  normal: vectors(1).map(([x, y]) => normalize([x, y, 0.1])),
  weight: between(1, 500),
});

/** One voxel's weight, distance and nearest surfel, from the definition. */
function plainVoxel(all, cell) {
  const voxel = { weight: 0, distance: 0, closeness: 0, nearest: 0 };
  for (const [index, { point, normal, weight }] of all.entries()) {
    const gaps = cell.map((at, axis) => at - point[axis] / VOXEL_M);
    const [x, y, z] = gaps.map((gap) => (gap > -2 && gap <= 2 ? (1.001 - gap ** 2 / 4) ** 4 : 0));
    const closeness = y * z < 0.01 ? 0 : x * y * z;
    const share = (closeness * weight) / (1 + weight / 200);
    voxel.weight += share;
    voxel.distance +=
      share *
      dot(
        normal,
        subtract(
          cell.map((at) => at * VOXEL_M),
          point,
        ),
      );
    if (closeness > voxel.closeness) Object.assign(voxel, { closeness, nearest: index });
  }
  return voxel;
}

test('every voxel holds the plain weighted sums, across blocks and over several calls', () => {
  fc.assert(
    fc.property(fc.array(fc.array(surfels, { maxLength: 8 }), { minLength: 1, maxLength: 3 }), (calls) => {
      const field = new DistanceField();
      for (const some of calls)
        field.integrate({
          points: Float32Array.from(some.flatMap(({ point }) => point)),
          normals: Float32Array.from(some.flatMap(({ normal }) => normal)),
          weights: Float32Array.from(some, ({ weight }) => weight),
          colors: new Uint8Array(3 * some.length),
        });
      for (let i = 0; i < 9 ** 3; i++) {
        const cell = [(i % 9) - 4, (Math.floor(i / 9) % 9) - 4, Math.floor(i / 81) - 4];
        const [x, y, z] = cell;
        const block = field.blocks.find(x >> 3, y >> 3, z >> 3);
        const at = VOXEL_FIELDS * (block * BLOCK_VOXELS + ((x & 7) | ((y & 7) << 3) | ((z & 7) << 6)));
        const [weight, distance, closeness, nearest] = block < 0 ? [0, 0, 0, 0] : field.voxels.subarray(at);
        const plain = plainVoxel(calls.flat(), cell);
        expect(Math.abs(weight - plain.weight) + 10 * Math.abs(distance - plain.distance)).toBeLessThan(1e-3);
        if (closeness > 0.01) expect(nearest).toBe(plain.nearest);
      }
    }),
    { ...SEEDED, numRuns: 15 },
  );
});
