import fc from 'fast-check';

/** One way to spoil a file. Places are shares of its length, so that one damage fits any file. */
export interface Damage {
  kind: (typeof KINDS)[number];
  place: number;
  size: number;
  choice: number;
}

const KINDS = ['flip', 'cut', 'remove', 'repeat', 'stamp', 'number', 'number', 'value', 'value', 'value'] as const;
const WORDS = [0, 0x7fffffff, 0xffffffff, 0x00ffffff, 0x7f800000, 0x7fc00000, 0x7149f2ca, 0xdddddddd, 0x47c35000];
const NUMBERS = [
  '0',
  '-1',
  '1',
  '0.5',
  '1e-300',
  '1e308',
  '1e999',
  '4294967296',
  '1999999',
  '8192',
  '30000',
  '-1e6',
  'NaN',
];
const VALUES = [null, true, 0, -1, 1e30, 2 ** 31, '', 'x', '__proto__', '../x', [], [[]], [null], {}, { length: 1e9 }];

export const damages = fc.array(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    place: fc.noBias(fc.nat(999_999)).map((step) => step / 1e6),
    size: fc.integer({ min: 1, max: 64 }),
    choice: fc.noBias(fc.nat(1e6)),
  }),
  { minLength: 1, maxLength: 3 },
);

export function damaged(sound: Buffer, { kind, place, size, choice }: Damage): Buffer {
  const pick = <T>(options: T[]): T => options[choice % options.length];
  // Half fall near the start, where the counts and lengths are.
  const at = Math.floor((choice & 1024 ? place ** 4 : place) * sound.length);
  const spliced = (from: number, length: number, bytes: Buffer): Buffer =>
    Buffer.concat([sound.subarray(0, from), bytes, sound.subarray(from + length)]);
  if (kind === 'flip') return spliced(at, 1, Buffer.of(sound[at] ^ (1 << (choice % 8))));
  if (kind === 'cut') return sound.subarray(0, at);
  if (kind === 'remove') return spliced(at, size, Buffer.of());
  if (kind === 'repeat') return spliced(at, 0, Buffer.concat(Array(size).fill(sound.subarray(at, at + size))));
  const replaced = kind === 'value' && withValue(sound, place, pick([...VALUES, undefined]));
  if (replaced) return replaced;
  const numbers = kind === 'stamp' ? [] : [...sound.toString('latin1').matchAll(/(?<![\w+/])-?\d[\d.]*(e-?\d+)?/g)];
  const number = numbers[Math.floor(place * numbers.length)];
  if (number) return spliced(number.index, number[0].length, Buffer.from(pick(NUMBERS)));
  return spliced(at, 4, Buffer.from(Uint32Array.of(pick(WORDS)).buffer));
}

/** JSON with one value replaced or left out. Null if it is not JSON. */
function withValue(sound: Buffer, place: number, value: unknown): Buffer | null {
  const slots: [Record<string, unknown>, string][] = [];
  const collect = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    // The first few of a long list stand for the rest.
    for (const [key, child] of Object.entries(node).slice(0, Array.isArray(node) ? 4 : undefined)) {
      slots.push([node as Record<string, unknown>, key]);
      collect(child);
    }
  };
  try {
    const json = JSON.parse(sound.toString());
    collect(json);
    const [parent, key] = slots[Math.floor(place * slots.length)];
    parent[key] = value;
    return Buffer.from(JSON.stringify(json));
  } catch {
    return null;
  }
}
