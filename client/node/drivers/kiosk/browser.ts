import { execFile, spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { QUIET_FLAGS } from '../../pages/chromium.js';
import type { Display } from './displays.js';

export interface KioskBrowser {
  /** Resolves with the cause. */
  exited: Promise<string>;
  close(): Promise<void>;
}

const CLOSE_TIMEOUT_MS = 2000;

const KIOSK_FLAGS = [
  '--kiosk',
  '--edge-kiosk-type=fullscreen',
  // Nobody is there to click, or to answer a question.
  '--autoplay-policy=no-user-gesture-required',
  '--noerrdialogs',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--disable-features=Translate',
  '--password-store=basic',
  '--use-mock-keychain',
  '--disable-pinch',
  // Only one window has the focus, and all must keep drawing.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  // The page's values reach the projector unchanged.
  '--force-color-profile=srgb',
  '--ignore-gpu-blocklist',
  '--enable-unsafe-swiftshader',
  // Nothing is sent down this pipe. The browser ends when it closes, so a killed unit leaves none behind.
  '--remote-debugging-pipe',
];

/** Scaling is turned off, so that places and sizes are pixels. macOS has its own, which is whole. Wayland places no windows. */
const PLATFORM_FLAGS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['--force-device-scale-factor=1', '--ozone-platform=x11'],
  win32: ['--force-device-scale-factor=1'],
};

/** A full-screen Chromium with a new profile, so that it never offers to restore a session. */
export async function launchKiosk(
  executable: string,
  { x, y, width, height }: Display,
  url: string,
): Promise<KioskBrowser> {
  const profile = await mkdtemp(join(tmpdir(), 'roomlight-kiosk-'));
  // Chromium shrinks an X11 window that is exactly its display's size, which matters where no window manager runs.
  const spareRows = process.platform === 'linux' ? 1 : 0;
  const page = spareRows ? `${url}&rows=${height}` : url;
  const flags = [
    ...QUIET_FLAGS,
    ...KIOSK_FLAGS,
    ...(PLATFORM_FLAGS[process.platform] ?? []),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `--window-position=${x},${y}`,
    `--window-size=${width},${height + spareRows}`,
    `--user-data-dir=${profile}`,
  ];
  const child = spawn(executable, [...flags, page], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const pipes = child.stdio.slice(3);
  for (const pipe of pipes) pipe?.on('error', () => {});
  const exited = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('exit', (code, signal) => resolve(signal ?? `status ${code}`));
  });
  // The page holds a wake lock, which a bare X server knows nothing of.
  if (process.platform === 'linux')
    for (const setting of [['s', 'off'], ['-dpms']]) execFile('xset', setting, () => {});
  return {
    exited,
    async close() {
      for (const pipe of pipes) pipe?.destroy();
      const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
      await exited;
      clearTimeout(timer);
      await rm(profile, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
    },
  };
}
