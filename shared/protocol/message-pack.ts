import { Packr } from 'msgpackr';

/** Bulk data travels in typed arrays, which count as one value each. */
const MAX_VALUES = 2_000_000;
const MAX_DEPTH = 64;
/** Undefined, typed arrays and dates. The library's others can refer to one another, or make code. */
const EXTENSIONS = [0x00, 0x74, 0xff];
/** By a value's first byte: how many more it takes, for those of one size. */
const FIXED_BYTES: Record<number, number> = {
  ...{ 192: 0, 194: 0, 195: 0, 202: 4, 203: 8 },
  ...{ 204: 1, 205: 2, 206: 4, 207: 8, 208: 1, 209: 2, 210: 4, 211: 8 },
};

const packr = new Packr({ moreTypes: true, useRecords: false });

export const pack = (value: unknown): Uint8Array<ArrayBuffer> => packr.pack(value) as Uint8Array<ArrayBuffer>;

export function unpack(bytes: Uint8Array): unknown {
  checkOutline(bytes);
  return packr.unpack(bytes);
}

/** The library allocates by the lengths that a message states, so a few bytes could ask for gigabytes. */
function checkOutline(bytes: Uint8Array): void {
  let at = 0;
  let values = 0;
  const skip = (count: number): void => {
    at += count;
    if (at > bytes.length) throw new Error('it is cut off');
  };
  const number = (size: number): number => {
    skip(size);
    let value = 0;
    for (let i = at - size; i < at; i++) value = 256 * value + bytes[i];
    return value;
  };
  const extension = (size: number): void => {
    if (!EXTENSIONS.includes(number(1))) throw new Error('it holds a type that is not plain data');
    skip(size);
  };
  const walk = (count: number, depth: number): void => {
    values += count;
    if (values > MAX_VALUES) throw new Error(`it has more than ${MAX_VALUES} values`);
    if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
    for (let i = 0; i < count; i++) {
      const first = number(1);
      if (first < 0x80 || first >= 0xe0) continue;
      if (first < 0x90) walk(2 * (first & 0xf), depth + 1);
      else if (first < 0xa0) walk(first & 0xf, depth + 1);
      else if (first < 0xc0) skip(first & 0x1f);
      else if (first in FIXED_BYTES) skip(FIXED_BYTES[first]);
      else if (first === 0xc1) throw new Error('it is not MessagePack');
      else if (first <= 0xc6) skip(number(1 << (first - 0xc4)));
      else if (first <= 0xc9) extension(number(1 << (first - 0xc7)));
      else if (first <= 0xd8) extension(1 << (first - 0xd4));
      else if (first <= 0xdb) skip(number(1 << (first - 0xd9)));
      else if (first <= 0xdd) walk(number(2 << (first - 0xdc)), depth + 1);
      else walk(2 * number(2 << (first - 0xde)), depth + 1);
    }
  };
  walk(1, 0);
  if (at < bytes.length) throw new Error('more follows its end');
}
