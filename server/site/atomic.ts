import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../../shared/errors.js';

export type FileContents = Record<string, string | Uint8Array>;

const OWNER_ONLY = 0o600;

export function scratchPathBeside(path: string): string {
  return join(dirname(path), `.${basename(path)}.${randomUUID().slice(0, 8)}.partial`);
}

/** Replaces files by path. All are on the disk before the first is replaced, so a full disk changes nothing. */
export async function writeFilesAtomically(files: FileContents, { isSecret = false } = {}): Promise<void> {
  const writes = Object.entries(files).map(([path, contents]) => ({
    path,
    contents,
    scratch: scratchPathBeside(path),
  }));
  let current = '';
  try {
    for (const { path, contents, scratch } of writes) {
      current = path;
      await mkdir(dirname(path), { recursive: true });
      const file = await open(scratch, 'w', isSecret ? OWNER_ONLY : undefined);
      try {
        await file.writeFile(contents);
        await file.sync();
      } finally {
        await file.close();
      }
    }
    for (const { path, scratch } of writes) {
      current = path;
      await rename(scratch, path);
    }
  } catch (error) {
    await Promise.allSettled(writes.map(({ scratch }) => rm(scratch, { force: true })));
    throw new InputError(`Cannot write ${current}: ${messageOf(error)}`);
  }
}

const displacedPath = (folder: string): string => `${folder}.replaced`;

/** A folder cannot be renamed over another, so the old one steps aside first. `currentFolder` bridges that moment. */
export async function replaceFolder(folder: string, replacement: string): Promise<void> {
  if (existsSync(folder)) {
    await rm(displacedPath(folder), { recursive: true, force: true });
    await rename(folder, displacedPath(folder));
  }
  await rename(replacement, folder);
  await rm(displacedPath(folder), { recursive: true, force: true });
}

/** Where a folder's contents are, even if a crash interrupted `replaceFolder`. */
export function currentFolder(folder: string): string {
  return !existsSync(folder) && existsSync(displacedPath(folder)) ? displacedPath(folder) : folder;
}
