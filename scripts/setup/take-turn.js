import { createHash } from 'node:crypto';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

const RETRY_MS = 250;
/** After this, the holder's number has probably passed to another process. */
const LONGEST_TURN_MS = 600_000;

/**
 * @param {string} lock
 * @returns {boolean}
 */
function holderHasGone(lock) {
  try {
    // A lock that is still being written reads as 0, which stands for this process's own group.
    process.kill(Number(readFileSync(lock, 'utf8')), 0);
    return Date.now() - statSync(lock).mtimeMs > LONGEST_TURN_MS;
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'ESRCH';
  }
}

/**
 * Waits until no other process is setting up this folder, and keeps the others waiting until this one ends.
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function takeTurn(folder) {
  const lock = join(tmpdir(), `roomlight-${createHash('sha1').update(folder).digest('hex')}.lock`);
  for (; ; await delay(RETRY_MS)) {
    try {
      writeFileSync(lock, String(process.pid), { flag: 'wx' });
      process.on('exit', () => rmSync(lock, { force: true }));
      return;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') return;
      if (holderHasGone(lock)) rmSync(lock, { force: true });
    }
  }
}
