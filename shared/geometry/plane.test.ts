import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectNear, rigids, SEEDED } from '../../tests/support/arbitraries.js';
import { transform } from '../math/rigid.js';
import { column } from '../math/rotation.js';
import { facing, fitPlane } from './plane.js';

test('the fit finds the normal and the thickness of a slab in any pose', () => {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => [corner & 1, corner & 2, corner & 4 ? 0.01 : -0.01]);
  fc.assert(
    fc.property(rigids, (pose) => {
      const normal = column(pose.rotation, 2);
      const plane = facing(
        fitPlane(
          corners.flatMap((corner) => transform(pose, corner)),
          corners.keys(),
        ),
        normal,
      );
      expectNear([...plane.normal, plane.thickness], [...normal, 0.01], 1e-6);
    }),
    SEEDED,
  );
});

test('points on a line have no plane', () => {
  expect(fitPlane([0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 1, 2])).toBeNull();
});
