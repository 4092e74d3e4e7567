import { mkdir, statfs, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { RefusedError } from '../../shared/errors.js';
import { MEGABYTE } from '../formats/read-file.js';
import { cannotWrite } from './atomic.js';

/** An upload must leave room for the next calibration. */
const SPARE_BYTES = 256 * MEGABYTE;

export async function requireSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  const missing = bytes + SPARE_BYTES - bavail * bsize;
  if (missing > 0)
    throw new RefusedError(`The master’s disk is too full for this. Free ${Math.ceil(missing / MEGABYTE)} MB there.`);
}

/** Writes a new file as its bytes arrive. An error of the source is passed on as it is. */
export async function receiveFile(path: string, chunks: AsyncIterable<Uint8Array>, flush: boolean): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, chunks, { flag: 'wx', flush });
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? cannotWrite(path, error) : error;
  }
}
