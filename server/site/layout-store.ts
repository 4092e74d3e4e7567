import { existsSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../shared/errors.js';
import { treesOf } from '../../shared/mapping/layout/copies.js';
import { parseLayout } from '../../shared/mapping/layout/items.js';
import type { SavedLayout } from '../../shared/mapping/layout/layout.js';
import { vec3Schema } from '../../shared/validation.js';
import { writeFilesAtomically } from './atomic.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

/** Not layout.json, which is what a designer calls their own file. */
const FILE = 'confirmed-layout.json';
const FORMAT: StoredFormat<Omit<SavedLayout, 'items'> & { items: unknown[] }> = {
  name: 'roomlight-layout',
  version: 1,
  schema: z.object({
    items: z.array(z.unknown()),
    seed: z.int(),
    places: z.array(z.object({ centre: vec3Schema, yaw: z.number(), valid: z.boolean() }).nullable()),
  }),
};

/** Without `setAside`, a damaged file is an error. */
export async function readConfirmedLayout(site: Site, setAside?: SetAside): Promise<SavedLayout | null> {
  const path = site.path(FILE);
  if (setAside)
    return setAside.unlessDamaged(path, 'Games have no layout until one is confirmed again.', () =>
      readConfirmedLayout(site),
    );
  if (!existsSync(path)) return null;
  const stored = await readStored(path, FORMAT);
  const items = parseLayout(stored, path);
  if (treesOf(items).flat().length !== stored.places.length)
    throw new InputError(`${path} is damaged: it does not have one place for each item.`);
  return { ...stored, items };
}

export function confirmLayout(site: Site, layout: SavedLayout): Promise<void> {
  return writeFilesAtomically({ [site.path(FILE)]: serialise(FORMAT, layout) });
}
