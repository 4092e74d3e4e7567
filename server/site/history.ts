import { existsSync, readdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { commitFiles, finishCommit, moveInto, removeFolder, scratchPathBeside } from './atomic.js';

/** The files that belong to one calibration. */
const CALIBRATION_FILES = ['room.json', 'report.json', 'report.html', 'rig.json', 'spare.json'];
/** Of real calibrations, and as many again of all else, so that imports cannot push out what was measured. */
const KEPT = 10;

/** A site's earlier calibrations, each in a numbered folder. */
export class History {
  private readonly folder: string;

  constructor(private readonly siteFolder: string) {
    this.folder = join(siteFolder, 'earlier');
  }

  /** Their folders, the newest first. */
  get entries(): string[] {
    return this.numbers.map((number) => join(this.folder, String(number)));
  }

  /** Replaces files of the present calibration, which is kept once they are safely written. */
  async replace(
    files: Record<string, string | Uint8Array | null>,
    isReal: (entry: string) => Promise<boolean>,
  ): Promise<void> {
    await commitFiles(this.siteFolder, files, () => this.keepPresent());
    const counts = { real: 0, other: 0 };
    for (const entry of this.entries)
      if (++counts[(await isReal(entry)) ? 'real' : 'other'] > KEPT) await removeFolder(entry);
  }

  /** Brings an entry back, with any `changed` files. The calibration that it replaces is kept in its turn. */
  async restore(entry: string, changed: Record<string, string | Uint8Array | null>): Promise<void> {
    await commitFiles(this.siteFolder, { ...(await calibrationIn(entry)), ...changed }, () => this.keepPresent());
    await removeFolder(entry);
  }

  private async keepPresent(): Promise<void> {
    const files = await calibrationIn(this.siteFolder);
    if (Object.values(files).every((contents) => contents === null)) return;
    const entry = join(this.folder, String((this.numbers[0] ?? 0) + 1));
    const scratch = scratchPathBeside(entry);
    try {
      await commitFiles(scratch, files);
      await moveInto(scratch, entry);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private get numbers(): number[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .filter((name) => /^\d+$/.test(name))
      .map(Number)
      .sort((a, b) => b - a);
  }
}

/** Null for each file that it lacks. */
async function calibrationIn(folder: string): Promise<Record<string, Uint8Array | null>> {
  await finishCommit(folder);
  const read = (path: string): Promise<Uint8Array> | null => (existsSync(path) ? readFile(path) : null);
  return Object.fromEntries(
    await Promise.all(CALIBRATION_FILES.map(async (name) => [name, await read(join(folder, name))])),
  );
}
