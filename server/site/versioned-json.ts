import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { InputError, messageOf } from '../../shared/errors.js';
import { describeIssue } from '../../shared/validation.js';
import { MEGABYTE, readText } from '../formats/read-file.js';

export interface StoredFormat<T> {
  name: string;
  version: number;
  schema: z.ZodType<T>;
  /** By version: what turns a file of that version into one of the next. A version that only added fields needs none. */
  migrations?: Record<number, (stored: Record<string, unknown>) => Record<string, unknown>>;
}

/** The file is sound, and a later release wrote it. */
export class NewerFormatError extends InputError {}

const MAX_FILE_BYTES = 256 * MEGABYTE;
const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
};

/** A mesh is saved again with every tag, and never changes. */
const encoded = new WeakMap<ArrayBufferView, Buffer>();

function base64Of(array: ArrayBufferView): Buffer {
  const known =
    encoded.get(array) ??
    Buffer.from(Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString('base64'), 'latin1');
  encoded.set(array, known);
  return known;
}

/** JSON that starts with its format and version. Typed arrays become `{ array, base64 }`, little-endian. */
export function serialise<T extends object>({ name, version }: StoredFormat<T>, value: T): Buffer {
  // Megabytes of base64 need no escaping, so they go in afterwards, where this mark stands.
  const mark = randomUUID();
  const arrays: Buffer[] = [];
  function packArrays(this: Record<string, unknown>, key: string, converted: unknown): unknown {
    const original = this[key];
    if (!ArrayBuffer.isView(original)) return converted;
    arrays.push(base64Of(original));
    return { array: Object.entries(ARRAY_TYPES).find(([, type]) => original instanceof type)?.[0], base64: mark };
  }
  const pieces = `${JSON.stringify({ format: name, version, ...value }, packArrays, 1)}\n`.split(mark);
  return Buffer.concat(pieces.flatMap((piece, i) => [Buffer.from(piece), ...arrays.slice(i, i + 1)]));
}

function unpackArrays(_key: string, value: unknown): unknown {
  const { array, base64 } = (value ?? {}) as { array?: unknown; base64?: unknown };
  if (typeof array !== 'string' || typeof base64 !== 'string' || !Object.hasOwn(ARRAY_TYPES, array)) return value;
  return new ARRAY_TYPES[array as keyof typeof ARRAY_TYPES](new Uint8Array(Buffer.from(base64, 'base64')).buffer);
}

export async function readStored<T>(path: string, { name, version, schema, migrations }: StoredFormat<T>): Promise<T> {
  const text = await readText(path, MAX_FILE_BYTES);
  let stored: Record<string, unknown> | null;
  try {
    stored = JSON.parse(text, unpackArrays);
  } catch (error) {
    throw new InputError(`${path} is damaged: ${messageOf(error)}`);
  }
  if (stored?.format !== name || !Number.isInteger(stored.version))
    throw new InputError(`${path} is not a ${name} file.`);
  if (Number(stored.version) > version) {
    throw new NewerFormatError(
      `${path} has format version ${stored.version}, and this Roomlight reads up to ${version}. Update Roomlight.`,
    );
  }
  for (let from = Math.max(1, Number(stored.version)); from < version; from++)
    stored = migrations?.[from]?.(stored) ?? stored;
  const parsed = schema.safeParse(stored);
  if (!parsed.success) throw new InputError(`${path} is damaged: ${describeIssue(parsed.error)}`);
  return parsed.data;
}
