import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { InputError } from '../../../shared/errors.js';

const SETTINGS = ['ROOMLIGHT_CHROMIUM', 'CHROME_PATH', 'CHROME_BIN'];
const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

export const QUIET_FLAGS = [
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** A Chrome or Chromium from a setting, the PATH, its usual place, or Playwright's cache. */
export async function findChromium(): Promise<string | null> {
  const setting = SETTINGS.find((name) => process.env[name]);
  if (setting) {
    const path = process.env[setting] as string;
    if (!existsSync(path)) throw new InputError(`${setting} is set to ${path}, which does not exist.`);
    return path;
  }
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const installed = [
    ...COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command))),
    ...USUAL_PLACES,
  ].find(existsSync);
  if (installed) return installed;
  const cached = (await import('playwright-core')).chromium.executablePath();
  return existsSync(cached) ? cached : null;
}

export async function requireChromium(): Promise<string> {
  const path = await findChromium();
  if (!path)
    throw new InputError(
      'This needs Chrome or Chromium, and found neither. Install one, or set ROOMLIGHT_CHROMIUM to its path.',
    );
  return path;
}

/** A headless browser that can do WebGL even without a GPU. */
export async function launchHeadless(flags: string[] = []): Promise<Browser> {
  const executablePath = await requireChromium();
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath,
    args: [...QUIET_FLAGS, '--enable-unsafe-swiftshader', '--ignore-gpu-blocklist', ...flags],
  });
}
