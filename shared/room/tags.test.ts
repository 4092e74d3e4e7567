import fc from 'fast-check';
import { expect, test } from 'vitest';
import { between, expectNear, rigids, SEEDED, vectors } from '../../tests/support/arbitraries.js';
import { fromTwist, transform } from '../math/rigid.js';
import { distanceToBox, footprintOf, moveBox } from './tags.js';

const boxes = fc.record({
  centre: vectors(3),
  size: fc.tuple(between(0.1, 2), between(0.1, 2), between(0.1, 2)),
  yaw: between(-3, 3),
});

test('a moved box holds all that it held', () => {
  fc.assert(
    fc.property(boxes, rigids, (box, move) => {
      for (const [x, z] of footprintOf(box))
        for (const y of [box.centre[1] - box.size[1] / 2, box.centre[1] + box.size[1] / 2])
          expect(distanceToBox(moveBox(box, move), transform(move, [x, y, z]))).toBeLessThan(1e-9);
    }),
    SEEDED,
  );
});

test('a box that is laid on its side does not grow', () => {
  const laid = moveBox({ centre: [0, 0, 0], size: [1, 2, 3], yaw: 0 }, fromTwist([Math.PI / 2, 0, 0, 0, 0, 0]));
  expectNear(laid.size, [1, 3, 2]);
});
