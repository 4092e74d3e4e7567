import type { EntityState } from './entity-state.js';
import type { RecentEvents } from './events.js';

/** Each is a little under what a follower accepts in one message. A key counts as a value. */
const MOST = { depth: 60, values: 1_900_000, bytes: 30_000_000 };
/** What an entity or an event takes in a snapshot, apart from its data. */
const OWN = { values: 32, bytes: 240 };
const BYTES_PER_NUMBER = 9;
const NAMED_LEVELS = 3;

/** All of a game that its followers get. */
export interface Sent {
  state: object;
  entities: ReadonlyMap<number, EntityState>;
  events: RecentEvents;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Adds up what plain data takes in a message. It allocates nothing, since it runs in every tick. */
class Scales {
  values = 0;
  bytes = 0;
  isTooDeep = false;

  get isOver(): boolean {
    return this.isTooDeep || this.values > MOST.values || this.bytes > MOST.bytes;
  }

  add(given: unknown, depth = 0): this {
    const value = isObject(given) && typeof given.toJSON === 'function' ? given.toJSON() : given;
    this.values++;
    this.bytes += typeof value === 'string' ? bytesOf(value) : BYTES_PER_NUMBER;
    if (!isObject(value)) return this;
    if (depth >= MOST.depth) this.isTooDeep = true;
    if (Array.isArray(value)) for (let i = 0; i < value.length && !this.isOver; i++) this.add(value[i], depth + 1);
    else
      for (const key in value) {
        if (this.isOver) break;
        this.add(key).add(value[key], depth + 1);
      }
    return this;
  }

  addOwner(data: unknown): void {
    this.values += OWN.values;
    this.bytes += OWN.bytes;
    this.add(data);
  }
}

/** At most. Short text is not worth a look. */
const bytesOf = (text: string): number => 5 + text.length * (text.length > 1000 && /^[\0-~]*$/.test(text) ? 1 : 3);

/** Throws, with the name of the field, if a game holds what its followers would refuse. */
export function requireSendable({ state, entities, events }: Sent): void {
  if (!isObject(state)) throw new TypeError(`state must be an object, and became ${String(state)}.`);
  const total = new Scales().add(state);
  for (const { kind, data } of entities.values()) {
    if (!isObject(data)) throw new TypeError(`The data of a "${kind}" must be an object, and became ${String(data)}.`);
    total.addOwner(data);
  }
  for (const { data } of events.list) total.addOwner(data);
  if (!total.isOver) return;
  const field = heaviestIn([
    ['state', state],
    ...[...entities.values()].map(({ kind, data }): Field => [`${kind}.data`, data]),
    ...events.list.map(({ name, data }): Field => [`the event "${name}".data`, data]),
  ]);
  throw new RangeError(
    total.isTooDeep
      ? `${field} is nested more than ${MOST.depth} deep, or contains itself, so it cannot be sent to the projectors.`
      : `${field} is too large to be sent to the projectors. A whole game may hold ${MOST.values} values and ${MOST.bytes / 1e6} MB.`,
  );
}

type Field = [path: string, value: unknown];

function heaviestIn(fields: Field[], level = 0): string {
  const shares = fields.map(([, value]) => {
    const { isTooDeep, values, bytes } = new Scales().add(value, level);
    return isTooDeep ? Number.POSITIVE_INFINITY : Math.max(values / MOST.values, bytes / MOST.bytes);
  });
  const [path, value] = fields[shares.indexOf(shares.reduce((a, b) => Math.max(a, b)))];
  const parts = isObject(value) && !Array.isArray(value) && level < NAMED_LEVELS ? Object.entries(value) : [];
  return parts.length > 0
    ? heaviestIn(
        parts.map(([key, part]) => [`${path}.${key}`, part]),
        level + 1,
      )
    : path;
}
