// The browser tests need a Chrome or Chromium. This installs one if there is none.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { findChromium, requireChromium } from '../client/node/pages/chromium.js';
import { messageOf } from '../shared/errors.js';

function run(command: string, args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** Ubuntu has apt too, but no chromium package, so a failure here is not the end. */
function installFromApt(): boolean {
  if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) return false;
  console.error('No Chrome or Chromium found. Installing Debian’s chromium package…');
  try {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation']);
    return true;
  } catch {
    return false;
  }
}

try {
  if (!(await findChromium()) && !installFromApt()) {
    console.error('No Chrome or Chromium found. Installing Playwright’s Chromium…');
    run(process.execPath, [
      join(dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')), 'cli.js'),
      'install',
      'chromium',
    ]);
  }
  console.error(`Browser: ${await requireChromium()}`);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
