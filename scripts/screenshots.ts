// Makes the pictures of the demo, the console and the staff page: npm run screenshots. An argument names one of them.
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Browser } from 'playwright-core';
import { launchHeadless } from '../client/node/pages/chromium.js';
import { builtPath, PACKAGE_ROOT } from '../server/package-paths.js';
import { consolePictures } from './console-pictures.js';
import { planPicture } from './plan-picture.js';
import { staffPicture } from './staff-picture.js';
import { say } from './terminal.js';

const FOLDER = join(PACKAGE_ROOT, 'docs/images');
const PATIENCE_MS = 600_000;

async function demoPicture(browser: Browser, folder: string): Promise<void> {
  const demo = spawn(
    process.execPath,
    [builtPath('scripts/roomlight.js'), 'demo', '--no-open', '--port', '0', '--units', '4'],
    { stdio: ['ignore', 'ignore', 'pipe'] },
  );
  try {
    for await (const line of createInterface(demo.stderr)) {
      say(line);
      const url = line.match(/^Playing .* at (\S+)$/)?.[1];
      if (!url) continue;
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(PATIENCE_MS);
      await page.goto(`${url}/?detail=1`);
      await page.getByText('Plays alone').click();
      await page.waitForFunction(() => Number(document.querySelector('#state dd')?.textContent) >= 4);
      await page.getByText('Plays alone').click();
      // Left alone, the moles gather.
      await page.waitForTimeout(6000);
      await page.screenshot({ path: join(folder, 'demo.jpg'), quality: 88 });
      await page.close();
      break;
    }
  } finally {
    demo.kill('SIGINT');
  }
}

const MAKERS = { demo: demoPicture, console: consolePictures, plan: planPicture, staff: staffPicture };
const wanted = process.argv.slice(2);

mkdirSync(FOLDER, { recursive: true });
const browser = await launchHeadless();
try {
  for (const [name, make] of Object.entries(MAKERS))
    if (wanted.length === 0 || wanted.includes(name)) await make(browser, FOLDER);
} finally {
  await browser.close();
}
