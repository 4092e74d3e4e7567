import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { Site } from '../server/site/site.js';
import { sampleRoom } from '../shared/room/samples.js';
import { install } from '../simulator/installation.js';
import { trueRig } from '../tests/harness/against-truth.js';
import { startLiveRoom } from '../tests/harness/live-room.js';
import { inScratchFolder } from '../tests/harness/scratch.js';

/** The staff page on a tablet. */
export const staffPicture = (browser: Browser, folder: string): Promise<void> =>
  inScratchFolder(async (site) => {
    const installation = install({ units: 1 });
    await new Site(site).save({ room: sampleRoom('living-room'), rig: trueRig(installation) });
    const { url, close } = await startLiveRoom(installation, site, { experience: 'floor-is-lava' });
    const page = await browser.newPage({ viewport: { width: 1180, height: 820 } });
    try {
      await page.goto(new URL('/staff', url).href);
      await page.getByText('Now playing').waitFor();
      await page.waitForFunction(() => [...document.images].every(({ complete }) => complete));
      await page.screenshot({ path: join(folder, 'staff.jpg'), quality: 85 });
    } finally {
      await page.close();
      await close();
    }
  });
