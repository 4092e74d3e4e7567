/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** A Weyl sequence through MurmurHash3's finaliser. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed | 0, 0x2c1b3c6d) ^ 0x51ed270b;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function pick<T>(random: Random, items: ArrayLike<T>): T {
  return items[Math.floor(random() * items.length)];
}

/** `wanted` different indices below `count`, or all of them when there are no more. */
export function sampleIndices(random: Random, count: number, wanted: number): number[] {
  if (wanted >= count) return Array.from({ length: count }, (_, i) => i);
  // Floyd's algorithm: one draw per index, however dense the sample.
  const chosen = new Set<number>();
  for (let limit = count - wanted; limit < count; limit++) {
    const index = Math.floor(random() * (limit + 1));
    chosen.add(chosen.has(index) ? limit : index);
  }
  return [...chosen];
}
