import { mkdir, rm, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { proxy } from 'comlink';
import type { ImportOptions } from '../formats/import/conventions.js';
import { isToolkitFile } from '../formats/toolkit/conventions.js';
import { cannotWrite, scratchPathBeside } from '../site/atomic.js';
import type { JobContext } from './job.js';
import { withSolver } from './solve/off-thread.js';

export interface Upload {
  name: string;
  bytes: Uint8Array;
  options: ImportOptions;
}

export interface Imported {
  imported: 'rig' | 'room';
  /** What was moved, guessed or left out. */
  notes: string[];
}

/** Makes an uploaded file the site's rig or room. Only its extension reaches the disk, and errors name it as the user does. */
export async function importUpload(
  { model, onProgress, signal }: JobContext,
  { name, bytes, options }: Upload,
): Promise<Imported> {
  onProgress('Reading the file', 0);
  // In the site, where the next master sweeps up after one that was killed.
  const folder = scratchPathBeside(model.site.path('upload'));
  const path = join(folder, `upload${extname(name).match(/^\.\w{1,10}$/)?.[0] ?? ''}`);
  // A cancelled job's thread is ended, and needs no telling.
  const report = proxy((message: string, fraction: number) => signal.aborted || onProgress(message, fraction));
  try {
    await mkdir(folder)
      .then(() => writeFile(path, bytes))
      .catch((error: unknown) => Promise.reject(cannotWrite(folder, error)));
    if (isToolkitFile(name)) {
      const rig = await withSolver((solver) => solver.readRigFile(path), signal);
      onProgress('Saving', 0.95);
      await model.importRig(rig);
      return { imported: 'rig', notes: [] };
    }
    const { notes, ...room } = await withSolver((solver) => solver.readRoomFile(path, options, report), signal);
    onProgress('Saving', 0.95);
    await model.importRoom(room);
    return { imported: 'room', notes: notes.map((note) => note.replaceAll(path, () => name)) };
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replaceAll(path, () => name);
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
