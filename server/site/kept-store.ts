import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { Kept } from '../../shared/game/controls.js';
import { writeFilesAtomically } from './atomic.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

export const KEPT_FOLDER = 'kept';

const FORMAT: StoredFormat<Kept & { experience: string }> = {
  name: 'roomlight-kept',
  version: 1,
  schema: z.object({
    experience: z.string(),
    settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
    saved: z.record(z.string(), z.unknown()),
  }),
};

/** A name for a file that people recognise, that any file system takes, and that no other name gets. */
export function fileNameFor(name: string): string {
  const readable = name.replace(/[^\w-]+/g, '_').slice(0, 40);
  return `${readable}-${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
}

const pathOf = (site: Site, experience: string): string => site.path(`${KEPT_FOLDER}/${fileNameFor(experience)}.json`);

/** An experience's settings and saved data at this site. Without `setAside`, a damaged file is an error. */
export async function readKept(site: Site, experience: string, setAside?: SetAside): Promise<Kept> {
  const path = pathOf(site, experience);
  const read = async (): Promise<Kept | null> => (existsSync(path) ? readStored(path, FORMAT) : null);
  const loss = `The settings and the saved data of ${experience} are back at their defaults.`;
  const stored = await (setAside?.unlessDamaged(path, loss, read) ?? read());
  return { settings: stored?.settings ?? {}, saved: stored?.saved ?? {} };
}

export function writeKept(site: Site, experience: string, kept: Kept): Promise<void> {
  return writeFilesAtomically({ [pathOf(site, experience)]: serialise(FORMAT, { experience, ...kept }) });
}
