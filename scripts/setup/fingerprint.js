import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BUILD_STAMP = join(ROOT, 'dist/.built-from');

const SOURCE_FOLDERS = [
  'api',
  'calibration',
  'client',
  'experiences',
  'scripts',
  'server',
  'shared',
  'simulator',
  'tests/harness',
];

/** @returns {string} A hash of everything that the build reads. */
export function sourceFingerprint() {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  ).filter((file) => /\.(ts|tsx|js|html|css)$/.test(file) && !file.endsWith('.test.ts'));
  const hash = createHash('sha1');
  for (const file of ['package-lock.json', 'tsconfig.json', ...sources.sort()])
    hash.update(file).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex');
}
