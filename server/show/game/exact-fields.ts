import { inspect } from 'node:util';

const hasNonFinite = (value: unknown): boolean =>
  typeof value === 'number'
    ? !Number.isFinite(value)
    : typeof value === 'object' && value !== null && Object.values(value).some(hasNonFinite);

/** The fields of a game's state that hold NaN or Infinity, as text. A page gets the state as JSON, in which both are null. */
export function exactFieldsOf(state: object): Record<string, string> {
  const lossy = Object.entries(state).filter(([, value]) => hasNonFinite(value));
  return Object.fromEntries(lossy.map(([name, value]) => [name, inspect(value, { depth: 6, breakLength: Infinity })]));
}
