// Makes `npm start` and `npm test` work in a fresh clone, and skips what is already done.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_STAMP, ROOT, sourceFingerprint } from './fingerprint.js';
import { takeTurn } from './take-turn.js';

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

/** @returns {boolean} */
function dependenciesAreCurrent() {
  const { dependencies, devDependencies } = readJson('package.json');
  const locked = readJson('package-lock.json').packages;
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version === locked[`node_modules/${name}`]?.version;
  });
}

/**
 * @param {string} message
 * @param {string} command
 */
function step(message, command) {
  console.error(message);
  try {
    execSync(command, { cwd: ROOT, stdio: ['ignore', 2, 2] });
  } catch {
    console.error(`"${command}" failed; its output is above.`);
    process.exit(1);
  }
}

await takeTurn(ROOT);
if (!dependenciesAreCurrent()) step('Installing dependencies…', 'npm ci --include=dev --no-audit --no-fund');
if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== sourceFingerprint()) {
  step('Building…', 'npm run --silent build');
}
