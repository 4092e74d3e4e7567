import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../tests/support/arbitraries.js';
import { pack, unpack } from './message-pack.js';

test('plain data of every size of header comes back as it was', () => {
  const sizes = [0, 1, 2, 4, 8, 15, 16, 31, 32, 255, 256, 66_000];
  const sized = sizes.map((size) => [
    'x'.repeat(size),
    Array(size).fill(size),
    new Uint8Array(size),
    Buffer.alloc(size),
  ]);
  const value = { sized, numbers: [-1, -200, -40_000, -(2 ** 31), 2 ** 32, 0.1], missing: undefined };
  expect(JSON.stringify(unpack(pack(value)))).toBe(JSON.stringify(value));
  const plain = fc.jsonValue().map((json) => JSON.parse(JSON.stringify(json).replaceAll('__proto__', 'proto')));
  fc.assert(
    fc.property(plain, (json) => void expect(unpack(pack(json))).toEqual(json)),
    SEEDED,
  );
});

test.each([
  ['lists that each claim a million values', Array(60).fill([0xdd, 0, 0x0f, 0, 0]).flat(), /more than 2000000 values/],
  ['a list that claims more than follows', [0xdc, 0xff, 0xff, 1], /cut off/],
  ['endless nesting', Array(1000).fill(0x91), /nested/],
  ['a definition of a record', [0xd4, 0x72, 0x40, 0x91, 0xa1, 0x61, 1], /not plain data/],
])('a message of %s is refused before anything is allocated', (_, bytes, reason) => {
  expect(() => unpack(Uint8Array.from(bytes))).toThrow(reason);
});
