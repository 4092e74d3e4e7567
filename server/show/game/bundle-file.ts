import { existsSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { readStored, type StoredFormat, serialise } from '../../site/versioned-json.js';

/** An experience's compiled logic and view, which stand in for its sources once it is installed. */
export const BUNDLE_FILE = 'roomlight-bundle.json';

const schema = z.object({
  name: z.string().min(1),
  gameCode: z.string(),
  viewCode: z.string(),
  gameMap: z.string(),
  viewMap: z.string(),
});
export type Bundle = z.infer<typeof schema>;

const FORMAT: StoredFormat<Bundle> = { name: 'roomlight-bundle', version: 1, schema };

export const hasBundle = (folder: string): boolean => existsSync(join(folder, BUNDLE_FILE));

export const readBundle = (folder: string): Promise<Bundle> => readStored(join(folder, BUNDLE_FILE), FORMAT);

/** The bundle of what was built from `folder`. Its faults name files as they were called there. */
export function serialiseBundle(built: Bundle & { folder: string }, name: string): Buffer {
  const { folder, gameCode, viewCode } = built;
  const [gameMap, viewMap] = [built.gameMap, built.viewMap].map((text) => {
    if (!text || hasBundle(folder)) return text;
    const map: { sources: string[] } = JSON.parse(text);
    const sources = map.sources.map((source) => relative(folder, resolve(source)));
    return JSON.stringify({
      ...map,
      sources: sources.map((path) => (isAbsolute(path) ? path : posix.join(name, ...path.split(sep)))),
    });
  });
  return serialise(FORMAT, { name, gameCode, viewCode, gameMap, viewMap });
}
