import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { QUIET_FLAGS, requireChromium } from '../pages/chromium.js';
import type { ProjectorOpener } from '../unit.js';

/** A projector as a full-screen Chromium on the display whose top-left corner is at `position` ("x,y") on the desktop. */
export function kioskProjector(position: string): ProjectorOpener {
  if (!/^-?\d+,-?\d+$/.test(position))
    throw new InputError(`"${position}" is not a display. Give its top-left corner on the desktop, such as 1920,0.`);
  return async (name, pages) => {
    const executable = await requireChromium();
    const profile = await mkdtemp(join(tmpdir(), 'roomlight-kiosk-'));
    const flags = [
      '--kiosk',
      `--window-position=${position}`,
      `--user-data-dir=${profile}`,
      '--force-device-scale-factor=1',
      '--enable-unsafe-swiftshader',
    ];
    const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const browser = spawn(executable, [...QUIET_FLAGS, ...flags, ...asRoot, pages.urlOf(name)], { stdio: 'ignore' });
    const exited = once(browser, 'exit');
    const close = async (): Promise<void> => {
      browser.kill();
      await exited;
      await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    };
    const diedEarly = exited.then(() =>
      Promise.reject(
        new InputError(`The browser for projector ${name} closed at once. Is there a desktop to show it on?`),
      ),
    );
    try {
      const firstSize = await Promise.race([pages.sizeOf(name), diedEarly]);
      return {
        get info() {
          return pages.currentSize(name) ?? firstSize;
        },
        show: (pattern) => pages.show(name, pattern),
        close,
      };
    } catch (error) {
      await close();
      throw error;
    }
  };
}
