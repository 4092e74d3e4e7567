import { expect, test } from 'vitest';
import { NO_ROTATION } from '../../shared/math/rotation.js';
import { chainPoses } from './spanning-tree.js';

const edge = (first, second, x, weight) => ({
  first,
  second,
  weight,
  firstFromSecond: { rotation: NO_ROTATION, translation: [x, 0, 0] },
});

test('poses follow the strongest links, in either direction, and leave out what is not linked', () => {
  const { poses } = chainPoses('a', [
    edge('a', 'c', 99, 5),
    edge('a', 'b', 1, 100),
    edge('c', 'b', -2, 50),
    edge('d', 'e', 1, 999),
  ]);
  expect(Object.fromEntries([...poses].map(([node, { translation }]) => [node, translation[0]]))).toEqual({
    a: 0,
    b: 1,
    c: 3,
  });
});
