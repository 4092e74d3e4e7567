import { existsSync, readdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFolder, scratchPathBeside, writeFilesAtomically } from './atomic.js';

/** The files that belong to one calibration. */
const CALIBRATION_FILES = ['room.json', 'report.html', 'rig.json'];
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

  /** Keeps a copy of the present calibration, if there is one. */
  async push(): Promise<void> {
    if (!CALIBRATION_FILES.some((name) => existsSync(join(this.siteFolder, name)))) return;
    const entry = join(this.folder, String((this.numbers[0] ?? 0) + 1));
    const scratch = scratchPathBeside(entry);
    await copyCalibration(this.siteFolder, scratch);
    await replaceFolder(entry, scratch);
    for (const old of this.entries.slice(KEPT)) await rm(old, { recursive: true, force: true });
  }

  /** Brings an entry back. The calibration that it replaces is kept in its turn. */
  async restore(entry: string): Promise<void> {
    const scratch = scratchPathBeside(entry);
    await copyCalibration(entry, scratch);
    try {
      await this.push();
      await copyCalibration(scratch, this.siteFolder);
      for (const file of CALIBRATION_FILES.filter((name) => !existsSync(join(scratch, name))))
        await rm(join(this.siteFolder, file), { force: true });
      await rm(entry, { recursive: true, force: true });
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

async function copyCalibration(from: string, to: string): Promise<void> {
  const present = CALIBRATION_FILES.filter((name) => existsSync(join(from, name)));
  await writeFilesAtomically(
    Object.fromEntries(
      await Promise.all(present.map(async (name) => [join(to, name), await readFile(join(from, name))])),
    ),
  );
}
