import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { InputError, messageOf } from '../../shared/errors.js';
import { encodingOf } from '../../shared/text-encoding.js';

export const MEGABYTE = 1024 * 1024;

async function sizeOf(path: string): Promise<number> {
  const info = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(error.code === 'ENOENT' ? `${path} is missing.` : `Cannot read ${path}: ${error.message}`);
  });
  if (!info.isFile()) throw new InputError(`${path} is not a file.`);
  return info.size;
}

const cannotRead = (path: string) => (error: unknown) => {
  throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
};

/** Reads a user's file, refusing one that is missing or too large with a message that names it. */
export async function readLimited(path: string, maxBytes: number): Promise<Buffer> {
  const size = await sizeOf(path);
  if (size > maxBytes)
    throw new InputError(
      `${path} is ${Math.ceil(size / MEGABYTE)} MB; the limit is ${Math.round(maxBytes / MEGABYTE)} MB.`,
    );
  return readFile(path).catch(cannotRead(path));
}

/** The first bytes of a user's file, by which its kind and its header are judged before the rest is read. */
export async function readStart(path: string, bytes: number): Promise<Buffer> {
  await sizeOf(path);
  return buffer(createReadStream(path, { end: bytes - 1 })).catch(cannotRead(path));
}

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  const bytes = await readLimited(path, maxBytes);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** A headerless file of exactly `count` little-endian float32 values. */
export async function readFloats(path: string, count: number): Promise<Float32Array> {
  const bytes = await readLimited(path, Math.max(4 * count, MEGABYTE));
  if (bytes.length !== 4 * count)
    throw new InputError(`${path} has ${bytes.length} bytes, not the ${4 * count} expected. It may be cut off.`);
  return new Float32Array(new Uint8Array(bytes).buffer);
}
