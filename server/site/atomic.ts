import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { cp, mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../../shared/errors.js';
import { isLockError, onceUnlocked } from '../../shared/locked-files.js';

export type FileContents = Record<string, string | Uint8Array>;

const OWNER_ONLY = 0o600;
const LOCK_ADVICE = 'If an antivirus or a backup holds it, exclude this folder from that.';
const SCRATCH_NAME = /^\..+\.(\d+)-[\da-f]{8}\.partial$/;

/** Its name says which process made it, so that `sweepScratch` can tell when it is abandoned. */
export function scratchPathBeside(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}-${randomUUID().slice(0, 8)}.partial`);
}

export function cannotWrite(path: string, error: unknown): InputError {
  const isFull = ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');
  return new InputError(
    `Cannot write ${path}: ${isFull ? 'the disk is full. Free some space and try again.' : messageOf(error)}`,
    { cause: error },
  );
}

/** A rename that outlasts an antivirus's look at the file. */
export const moveInto = (from: string, to: string): Promise<void> => onceUnlocked(() => rename(from, to));

const discard = (path: string): Promise<void> => onceUnlocked(() => rm(path, { recursive: true, force: true }));

/** A new name survives a power cut only once its folder is on the disk. Windows cannot be asked, and needs no asking. */
async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r').catch(() => null);
  await handle?.sync().catch(() => {});
  await handle?.close();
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
      await writeFile(scratch, contents, { flush: true, mode: isSecret ? OWNER_ONLY : undefined });
    }
    for (const { path, scratch } of writes) {
      current = path;
      await moveInto(scratch, path);
    }
  } catch (error) {
    await Promise.allSettled(writes.map(({ scratch }) => rm(scratch, { force: true })));
    throw cannotWrite(current, error);
  }
  for (const folder of new Set(writes.map(({ path }) => dirname(path)))) await flushFolder(folder);
}

const COMMITTED = '.committed';
const REMOVAL = '.removed';

/**
 * Changes several files of one folder as one: after any crash, `finishCommit` leaves all of them old or all new. Null
 * removes a file. They are gathered in a folder of their own, and renaming that is the moment at which they count.
 */
export async function commitFiles(
  folder: string,
  files: Record<string, string | Uint8Array | null>,
  whenWritten?: () => Promise<void>,
): Promise<void> {
  const gathered = scratchPathBeside(join(folder, 'commit'));
  let current = folder;
  let isGathered = false;
  try {
    await mkdir(gathered, { recursive: true });
    for (const [name, contents] of Object.entries(files)) {
      current = join(folder, name);
      await writeFile(join(gathered, contents === null ? name + REMOVAL : name), contents ?? '', { flush: true });
    }
    await flushFolder(gathered);
    isGathered = true;
    await whenWritten?.();
    await onceUnlocked(() => {
      moveCommitted(folder);
      renameSync(gathered, join(folder, COMMITTED));
    });
  } catch (error) {
    const cause = error instanceof InputError ? error.cause : error;
    if (isGathered && isLockError(cause)) throw await keepUnsaved(gathered, folder, cause);
    await rm(gathered, { recursive: true, force: true }).catch(() => {});
    throw error instanceof InputError ? error : cannotWrite(current, error);
  }
  await finishCommit(folder);
  await flushFolder(folder);
}

/** Copies files that cannot be renamed, since a copy needs no lock, and returns the error that says where they are. */
async function keepUnsaved(gathered: string, folder: string, cause: unknown): Promise<InputError> {
  const copy = join(folder, `unsaved-${new Date().toISOString().replace(/\D/g, '')}`);
  const kept = await cp(gathered, copy, { recursive: true, filter: (path) => !path.endsWith(REMOVAL) }).then(
    () => copy,
    () => gathered,
  );
  return new InputError(
    `Cannot write to ${folder}: ${messageOf(cause)}. ${LOCK_ADVICE} Nothing has changed, and the new files are kept in ${kept}.`,
    { cause },
  );
}

/** Call before reading what `commitFiles` writes. */
export function finishCommit(folder: string): Promise<void> {
  return onceUnlocked(() => moveCommitted(folder)).catch((error: unknown) =>
    Promise.reject(cannotWrite(folder, error)),
  );
}

function moveCommitted(folder: string): void {
  const committed = join(folder, COMMITTED);
  if (!existsSync(committed)) return;
  try {
    for (const name of readdirSync(committed)) {
      if (!name.endsWith(REMOVAL)) renameSync(join(committed, name), join(folder, name));
      else
        for (const path of [join(folder, basename(name, REMOVAL)), join(committed, name)])
          rmSync(path, { force: true });
    }
    rmdirSync(committed);
  } catch (error) {
    // Another process is doing the same.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    moveCommitted(folder);
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Removes what killed processes were writing. Call it before this process writes, since a container reuses its pid. */
export async function sweepScratch(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = Number(name.match(SCRATCH_NAME)?.[1]);
    if (pid && (pid === process.pid || !isRunning(pid)))
      await rm(join(folder, name), { recursive: true, force: true }).catch(() => {});
  }
}

const displacedPath = (folder: string): string => `${folder}.replaced`;

/** A folder cannot be renamed over another, so the old one steps aside first. `currentFolder` bridges that moment. */
export async function replaceFolder(folder: string, replacement: string): Promise<void> {
  if (existsSync(folder)) {
    await discard(displacedPath(folder));
    await moveInto(folder, displacedPath(folder));
  }
  await moveInto(replacement, folder);
  await discard(displacedPath(folder));
}

/** Takes a folder away at once, so that a crash cannot leave half of it under its name. */
export async function removeFolder(folder: string): Promise<void> {
  const scratch = scratchPathBeside(folder);
  await moveInto(folder, scratch);
  await discard(scratch);
}

/** Where a folder's contents are, even if a crash interrupted `replaceFolder`. */
export function currentFolder(folder: string): string {
  return !existsSync(folder) && existsSync(displacedPath(folder)) ? displacedPath(folder) : folder;
}
