import { existsSync } from 'node:fs';
import { z } from 'zod';
import { messageOf } from '../../shared/errors.js';
import { arrangementSchema, type SavedArrangement } from '../../shared/mapping/arrangement.js';
import { writeFilesAtomically } from './atomic.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

const FILE = 'arrangements.json';
const FORMAT: StoredFormat<{ arrangements: SavedArrangement[] }> = {
  name: 'roomlight-arrangements',
  version: 1,
  schema: z.object({ arrangements: z.array(arrangementSchema) }),
};

/** Writes to the site what players arrange, as the game's process sends it. */
export class ArrangementStore {
  private readonly path: string;
  /** Only the newest state of each arrangement waits for the disk. */
  private readonly unwritten = new Map<string, SavedArrangement>();
  private writing: Promise<void> = Promise.resolve();

  /** Without `setAside`, a damaged file is an error. */
  constructor(
    site: Site,
    private readonly setAside?: SetAside,
  ) {
    this.path = site.path(FILE);
  }

  /** Includes every change so far. */
  async read(): Promise<SavedArrangement[]> {
    await this.writing;
    return this.merged();
  }

  save(arrangement: SavedArrangement): void {
    const { data } = arrangementSchema.safeParse(arrangement);
    if (!data) return;
    this.unwritten.set(data.name, data);
    this.writing = this.writing.then(() => this.write());
  }

  private async merged(): Promise<SavedArrangement[]> {
    const newer = new Map(this.unwritten);
    const read = async (): Promise<SavedArrangement[]> =>
      existsSync(this.path) ? (await readStored(this.path, FORMAT)).arrangements : [];
    const stored = await (this.setAside?.unlessDamaged(this.path, 'What players had arranged is gone.', read) ??
      read());
    return [...(stored ?? []).filter(({ name }) => !newer.has(name)), ...newer.values()];
  }

  /** What cannot be written stays in memory, and is tried again with the next change. */
  private async write(): Promise<void> {
    if (this.unwritten.size === 0) return;
    try {
      const arrangements = await this.merged();
      await writeFilesAtomically({ [this.path]: serialise(FORMAT, { arrangements }) });
      for (const each of arrangements) if (this.unwritten.get(each.name) === each) this.unwritten.delete(each.name);
    } catch (error) {
      process.emitWarning(`What players arranged is not saved. ${messageOf(error)}`);
    }
  }
}
