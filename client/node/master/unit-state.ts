import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf } from '../../../shared/errors.js';
import { onceUnlocked } from '../../../shared/locked-files.js';
import { tokenSchema } from '../../../shared/protocol/pairing.js';
import type { Credentials } from './master-client.js';

const FORMAT = { format: 'roomlight-unit', version: 1 };
const headerSchema = z.looseObject({ format: z.literal(FORMAT.format), version: z.int() });
const credentialsSchema = z.object({ token: tokenSchema, fingerprint: z.string().optional() });

export function defaultStateFolder(): string {
  const { LOCALAPPDATA, XDG_STATE_HOME } = process.env;
  return join(LOCALAPPDATA || XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'roomlight');
}

/** A unit's name may be any text, so its file takes the plain part of it and a hash. */
export function credentialsPath(stateFolder: string, name: string): string {
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return join(stateFolder, `unit-${name.replace(/[^\w-]/g, '_').slice(0, 40)}-${hash}.json`);
}

export const cachePath = (stateFolder: string, name: string): string =>
  credentialsPath(stateFolder, name).replace(/\.json$/, '-assets');

export async function readCredentials(path: string): Promise<Credentials> {
  if (!existsSync(path)) return {};
  const damaged = new InputError(`${path} is damaged or cannot be read. Pair the unit again with --pair.`);
  const stored = await readFile(path, 'utf8')
    .then((text) => headerSchema.parse(JSON.parse(text)))
    .catch(() => Promise.reject(damaged));
  if (stored.version > FORMAT.version)
    throw new InputError(
      `${path} has format version ${stored.version}, and this Roomlight reads up to ${FORMAT.version}. Update Roomlight.`,
    );
  return credentialsSchema.parseAsync(stored).catch(() => Promise.reject(damaged));
}

export async function saveCredentials(path: string, credentials: Credentials): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const text = `${JSON.stringify({ ...FORMAT, ...credentials }, null, 1)}\n`;
    await writeFile(`${path}.partial`, text, { mode: 0o600, flush: true });
    await onceUnlocked(() => rename(`${path}.partial`, path));
  } catch (error) {
    throw new InputError(
      `Cannot keep this unit's token in ${path}: ${messageOf(error)}. Choose a folder with --state.`,
    );
  }
}
