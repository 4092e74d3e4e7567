import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { Site } from '../server/site/site.js';
import { sampleRoom } from '../shared/room/samples.js';
import { startMaster } from '../tests/harness/live-room.js';
import { inScratchFolder } from '../tests/harness/scratch.js';

const PATIENCE_MS = 600_000;
/** For the 3D view to be drawn. */
const SETTLE_MS = 2500;

/** The Plan screen, with three units in the sample living room. */
export const planPicture = (browser: Browser, folder: string): Promise<void> =>
  inScratchFolder(async (site) => {
    await new Site(site).save({ room: sampleRoom('living-room') });
    const { url, close } = await startMaster(site);
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    page.setDefaultTimeout(PATIENCE_MS);
    try {
      await page.goto(`${url.href}#plan`);
      await page.getByLabel('Units', { exact: true }).fill('3');
      await page.getByRole('button', { name: 'Plan the units' }).click();
      await page.getByText('What to expect').waitFor();
      await page.waitForTimeout(SETTLE_MS);
      await page.screenshot({ path: join(folder, 'console-plan.jpg'), quality: 80 });
    } finally {
      await page.close();
      await close();
    }
  });
