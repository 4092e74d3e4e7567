import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { grayCodePattern } from '../../calibration/graycode/patterns.js';
import { MasterClient } from '../../client/node/master/master-client.js';
import { QUIET_FLAGS, requireChromium } from '../../client/node/pages/chromium.js';
import { PageServer } from '../../client/node/pages/page-server.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { Feed } from '../../shared/protocol/feed.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { newPage } from '../support/pages.js';

const scratch = scratchFolders();

test.each([1.25, 1.5])(
  'at a device pixel ratio of %f, the finest stripes are exactly the screen’s pixels',
  async (ratio) => {
    const served = await startMaster(scratch());
    const pages = await PageServer.start({ master: new MasterClient(served.url), feed: new Feed(), clock });
    const args = [...QUIET_FLAGS, '--enable-unsafe-swiftshader', `--force-device-scale-factor=${ratio}`];
    const browser = await chromium.launch({ executablePath: await requireChromium(), args });
    try {
      const page = await newPage(browser, { viewport: { width: 640, height: 400 }, deviceScaleFactor: ratio });
      await page.goto(pages.urlOf('beamer'));
      const size = await pages.sizeOf('beamer');
      expect(size).toEqual({ width: 640 * ratio, height: 400 * ratio });
      const finest = grayCodePattern(size, 18);
      await pages.show('beamer', finest);
      const pixels = await sharp(await page.screenshot())
        .greyscale()
        .raw()
        .toBuffer();
      expect([...pixels.subarray(100 * size.width, 101 * size.width)]).toEqual(
        [...finest[0].columns].map((isLit) => 255 * isLit),
      );

      await page.setViewportSize({ width: 400, height: 400 });
      await until(() => pages.currentSize('beamer')?.width === 400 * ratio);
    } finally {
      await browser.close();
      pages.close();
      await served.close();
    }
  },
);
