import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Declaration } from '../../shared/game/controls.js';
import type { InstalledVersion } from '../../shared/protocol/library.js';
import { moveInto, removeFolder, sweepScratch, writeFilesAtomically } from './atomic.js';
import { fileNameFor } from './kept-store.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

export const LIBRARY_FOLDER = 'library';

export interface Installed extends InstalledVersion {
  name: string;
  /** Of the versions of one name, the highest plays. */
  rank: number;
  declaration: Declaration;
}

/** Each version has a folder of its own that says what it is, so there is no index to lose. */
export interface StoredVersion extends Installed {
  folder: string;
}

const FILE = 'installed.json';
const VERSION_FOLDER = /-[\da-f]{8}-[\da-f]{8}$/;
const declarationSchema = z.looseObject({ settings: z.looseObject({}), actions: z.looseObject({}) });
const FORMAT: StoredFormat<Installed> = {
  name: 'roomlight-installed',
  version: 1,
  schema: z.object({
    name: z.string().min(1),
    number: z.int().min(1),
    rank: z.int(),
    installedAt: z.iso.datetime(),
    bytes: z.number(),
    declaration: declarationSchema as z.ZodType as z.ZodType<Declaration>,
  }),
};

/** Without `setAside`, a damaged version is an error. */
export async function readVersions(site: Site, setAside?: SetAside): Promise<StoredVersion[]> {
  const versions: StoredVersion[] = [];
  for (const { folder, files } of await versionFolders(site)) {
    if (!files.includes(FILE)) continue;
    const read = (): Promise<Installed> => readStored(join(folder, FILE), FORMAT);
    const loss = 'That version of the experience is gone, unless you install it again.';
    const installed = await (setAside?.unlessDamaged(join(folder, FILE), loss, read) ?? read());
    if (installed) versions.push({ ...installed, folder });
  }
  return versions;
}

/** Clears away the installs that a kill cut short. */
export async function tidyLibrary(site: Site): Promise<void> {
  await sweepScratch(site.path(LIBRARY_FOLDER));
  for (const { folder, files } of await versionFolders(site))
    if (!files.some((file) => file.startsWith(FILE))) await removeFolder(folder).catch(() => {});
}

/** Moves a finished folder into the library. It counts from the moment that it says what it is. */
export async function addVersion(site: Site, prepared: string, installed: Installed): Promise<StoredVersion> {
  const folder = site.path(`${LIBRARY_FOLDER}/${fileNameFor(installed.name)}-${randomUUID().slice(0, 8)}`);
  await moveInto(prepared, folder);
  return rewriteVersion({ ...installed, folder });
}

export async function rewriteVersion({ folder, ...installed }: StoredVersion): Promise<StoredVersion> {
  await writeFilesAtomically({ [join(folder, FILE)]: serialise(FORMAT, installed) });
  return { ...installed, folder };
}

async function versionFolders(site: Site): Promise<{ folder: string; files: string[] }[]> {
  const names = await readdir(site.path(LIBRARY_FOLDER)).catch(() => []);
  const folders = names
    .filter((name) => VERSION_FOLDER.test(name))
    .map((name) => site.path(`${LIBRARY_FOLDER}/${name}`));
  return Promise.all(folders.map(async (folder) => ({ folder, files: await readdir(folder) })));
}
