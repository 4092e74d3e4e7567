import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { InputError } from '../../shared/errors.js';
import { treesOf } from '../../shared/mapping/layout/copies.js';
import { parseLayout } from '../../shared/mapping/layout/items.js';
import type { SavedLayout } from '../../shared/mapping/layout/layout.js';
import { vec3Schema } from '../../shared/validation.js';
import { writeFilesAtomically } from './atomic.js';
import { fileNameFor, KEPT_FOLDER } from './kept-store.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

/** The site's is not layout.json, which is what a designer calls their own file. */
const pathOf = (site: Site, experience?: string): string =>
  site.path(experience ? `${KEPT_FOLDER}/${fileNameFor(experience)}.layout.json` : 'confirmed-layout.json');
const FORMAT: StoredFormat<Omit<SavedLayout, 'items'> & { items: unknown[] }> = {
  name: 'roomlight-layout',
  version: 1,
  schema: z.object({
    items: z.array(z.unknown()),
    seed: z.int(),
    places: z.array(z.object({ centre: vec3Schema, yaw: z.number(), valid: z.boolean() }).nullable()),
  }),
};

/** The site's last layout, or that of one experience's props. Without `setAside`, a damaged file is an error. */
export async function readConfirmedLayout(
  site: Site,
  setAside?: SetAside,
  experience?: string,
): Promise<SavedLayout | null> {
  const path = pathOf(site, experience);
  if (setAside)
    return setAside.unlessDamaged(path, 'Games have no layout until one is confirmed again.', () =>
      readConfirmedLayout(site, undefined, experience),
    );
  if (!existsSync(path)) return null;
  const stored = await readStored(path, FORMAT);
  const items = parseLayout(stored, path);
  if (treesOf(items).flat().length !== stored.places.length)
    throw new InputError(`${path} is damaged: it does not have one place for each item.`);
  return { ...stored, items };
}

/** It becomes the site's layout. An experience also keeps it for its props, whatever is confirmed for others later. */
export function confirmLayout(site: Site, layout: SavedLayout, experience?: string): Promise<void> {
  const text = serialise(FORMAT, layout);
  return writeFilesAtomically({ [pathOf(site)]: text, [pathOf(site, experience)]: text });
}

export const dropConfirmedLayout = (site: Site, experience?: string): Promise<void> =>
  rm(pathOf(site, experience), { force: true });
