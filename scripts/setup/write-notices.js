import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fingerprint.js';

/**
 * Puts the licence of every bundled package beside the bundles.
 * @param {string[]} bundledFiles Relative to the root.
 */
export function writeNotices(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (/** @type {string} */ file) => readFileSync(join(ROOT, folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const text = readdirSync(join(ROOT, folder)).find((file) => /^licen[cs]e/i.test(file));
    return `${name} ${version} (${license})\n\n${text ? read(text) : ''}`;
  });
  writeFileSync(join(ROOT, 'dist/NOTICES.txt'), notices.join('\n\n'));
}
