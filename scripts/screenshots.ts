// Makes the README's picture from a running demo: npm run screenshots
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { launchHeadless } from '../client/node/pages/chromium.js';
import { builtPath, PACKAGE_ROOT } from '../server/package-paths.js';
import { say } from './terminal.js';

const FOLDER = join(PACKAGE_ROOT, 'docs/images');
const PATIENCE_MS = 600_000;

mkdirSync(FOLDER, { recursive: true });
const demo = spawn(
  process.execPath,
  [builtPath('scripts/roomlight.js'), 'demo', '--no-open', '--port', '0', '--units', '4'],
  { stdio: ['ignore', 'ignore', 'pipe'] },
);
const browser = await launchHeadless();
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
    await page.screenshot({ path: join(FOLDER, 'demo.jpg'), quality: 88 });
    break;
  }
} finally {
  demo.kill('SIGINT');
  await browser.close();
}
