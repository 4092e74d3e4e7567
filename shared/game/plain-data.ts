/** What JSON keeps of a value, which is also what views get. */
export const copyOf = <T>(plainData: T): T => JSON.parse(JSON.stringify(plainData) ?? 'null');

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const isLeftOut = (value: unknown): boolean =>
  value === undefined || typeof value === 'function' || typeof value === 'symbol';

/** As `copyOf`, but it keeps `Infinity`, which a game's logic may start from. */
export function ownCopyOf<T>(plainData: T): T {
  const withInfinities = (copy: unknown, original: unknown): unknown => {
    if (typeof original === 'number' && !Number.isNaN(original)) return original;
    if (isObject(copy) && isObject(original))
      for (const key in copy) copy[key] = withInfinities(copy[key], original[key]);
    return copy;
  };
  return withInfinities(copyOf(plainData), plainData) as T;
}

/** Whether `copyOf(value)` would equal `copy`. It allocates nothing for plain data, since it runs for every entity in every tick. */
export function matchesCopy(value: unknown, copy: unknown): boolean {
  if (value === copy) return true;
  if (!isObject(value))
    return copy === null && (isLeftOut(value) || (typeof value === 'number' && !Number.isFinite(value)));
  if (typeof value.toJSON === 'function') return matchesCopy(value.toJSON(), copy);
  if (!isObject(copy) || Array.isArray(value) !== Array.isArray(copy)) return false;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) if (!matchesCopy(value[i], copy[i])) return false;
    return value.length === copy.length;
  }
  let surplus = 0;
  for (const key in value) {
    if (isLeftOut(value[key])) continue;
    if (!matchesCopy(value[key], copy[key])) return false;
    surplus++;
  }
  for (const _ in copy) surplus--;
  return surplus === 0;
}

/** Names the first part of a value that a view would not get as it is, or null. */
export function unplainPart(value: unknown, path: string, parents: unknown[] = []): string | null {
  if (typeof value === 'function' || typeof value === 'bigint' || typeof value === 'symbol')
    return `${path} is a ${typeof value}`;
  if (Number.isNaN(value)) return `${path} is NaN`;
  if (!isObject(value)) return null;
  if (parents.includes(value)) return `${path} contains itself`;
  if (value instanceof Map || value instanceof Set) return `${path} is a ${value.constructor.name}`;
  for (const [key, part] of Object.entries(value)) {
    const found = unplainPart(part, `${path}.${key}`, [...parents, value]);
    if (found) return found;
  }
  return null;
}

/** The first place where two copies differ, with both values; null if there is none. */
export function firstDifference(a: unknown, b: unknown, path: string): string | null {
  if (!isObject(a) || !isObject(b)) {
    const [first, second] = [a, b].map((each) => JSON.stringify(each)?.slice(0, 60) ?? 'missing');
    return a === b ? null : `${path} was ${first}, and then ${second}`;
  }
  for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
    const found = firstDifference(a[key], b[key], path ? `${path}.${key}` : key);
    if (found) return found;
  }
  return null;
}
