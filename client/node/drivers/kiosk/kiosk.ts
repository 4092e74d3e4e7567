import { setTimeout as delay } from 'node:timers/promises';
import { requireChromium } from '../../pages/chromium.js';
import type { PageLife } from '../../pages/page-life.js';
import type { ProjectorOpener } from '../projector-opener.js';
import { launchKiosk } from './browser.js';
import { chooseDisplay, type Display, describeDisplay, listDisplays, pixelsOf } from './displays.js';

const TICK_SECONDS = 0.25;
/** A page reconnects within moments, but loading one and compiling its shaders can take long. */
const SILENT_SECONDS = { gone: 3, loading: 45, open: 20 };
const SECONDS_BETWEEN_LISTINGS = 3;

/** Rejects when the page crashes or hangs. Counting ticks keeps a pause of this process from looking like either. */
async function watchPage(life: PageLife, signal: AbortSignal): Promise<never> {
  for (let signs = life.signs, silence = 0; silence < SILENT_SECONDS[life.state]; signs = life.signs) {
    await delay(1000 * TICK_SECONDS, null, { signal });
    silence = life.signs === signs ? silence + TICK_SECONDS : 0;
  }
  throw new Error(life.state === 'gone' ? 'Its page crashed.' : 'Its page stopped responding.');
}

/** Rejects when the display goes or changes, since the system then moves the window onto another. */
async function watchDisplay(display: Display, signal: AbortSignal): Promise<never> {
  for (;;) {
    await delay(1000 * SECONDS_BETWEEN_LISTINGS, null, { signal });
    // If the desktop itself has gone, so has the browser.
    const now = chooseDisplay(await listDisplays().catch(() => [display]), display.id);
    if (describeDisplay(now) !== describeDisplay(display))
      throw new Error(`Its display changed to ${describeDisplay(now)}.`);
  }
}

/** A projector as a full-screen Chromium on one display. */
export function kioskProjector(displayId: string): ProjectorOpener {
  return async (name, pages, onLost) => {
    const executable = await requireChromium();
    const display = chooseDisplay(await listDisplays(), displayId);
    const life = pages.expect(name);
    const browser = await launchKiosk(executable, display, pages.urlOf(name));
    const watching = new AbortController();
    const failed = Promise.race([
      browser.exited.then((cause) => Promise.reject(new Error(`Its browser ended (${cause}).`))),
      watchPage(life, watching.signal),
      watchDisplay(display, watching.signal),
    ]);
    const close = (): Promise<void> => {
      watching.abort();
      return browser.close();
    };
    try {
      // Asking for its page is proof enough, for the page itself comes from a master that may be away.
      await Promise.race([life.firstSign, failed]);
    } catch (error) {
      await close();
      throw error;
    }
    failed.catch(onLost);
    return {
      get info() {
        return pages.currentSize(name) ?? pixelsOf(display);
      },
      show: (pattern) => Promise.race([pages.show(name, pattern), failed]),
      close,
    };
  };
}
