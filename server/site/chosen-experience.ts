import { existsSync } from 'node:fs';
import { z } from 'zod';
import { writeFilesAtomically } from './atomic.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

const FILE = 'playing.json';
const FORMAT: StoredFormat<{ experience: string }> = {
  name: 'roomlight-playing',
  version: 1,
  schema: z.object({ experience: z.string().min(1) }),
};

/** The name of the built-in or installed experience, or the folder, that was last chosen to be played. */
export async function readChosenExperience(site: Site): Promise<string | null> {
  return existsSync(site.path(FILE)) ? (await readStored(site.path(FILE), FORMAT)).experience : null;
}

export function saveChosenExperience(site: Site, experience: string): Promise<void> {
  return writeFilesAtomically({ [site.path(FILE)]: serialise(FORMAT, { experience }) });
}
