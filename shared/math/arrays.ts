/** The parts end to end, in one new typed array. */
export function joined<A extends { set(values: ArrayLike<number>, at: number): void }>(
  type: new (length: number) => A,
  parts: ArrayLike<number>[],
): A {
  const all = new type(parts.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}
