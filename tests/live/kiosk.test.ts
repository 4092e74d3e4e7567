import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { grayCodePattern } from '../../calibration/graycode/patterns.js';
import { KeptProjector } from '../../client/node/devices/kept-projector.js';
import { listDisplays } from '../../client/node/drivers/kiosk/displays.js';
import { kioskProjector } from '../../client/node/drivers/kiosk/kiosk.js';
import { MasterClient } from '../../client/node/master/master-client.js';
import { PageServer } from '../../client/node/pages/page-server.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { Feed } from '../../shared/protocol/feed.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { descendants, killIfAlive } from '../support/processes.js';
import { canRunDesktop, startDesktop } from '../support/x-server.js';

const scratch = scratchFolders();
const BEAMER = { x: 640, y: 0, width: 801, height: 601 };

describe.skipIf(!canRunDesktop)(
  'a kiosk on the second display of a desktop scaled to 150% (needs Xvfb and openbox)',
  () => {
    let [desktop, served, pages, projector] = [];
    const addBeamer = () => desktop.run('xrandr', ['--setmonitor', 'BEAMER', '801/200x601/150+640+0', 'none']);

    /** The finest stripes across, in one colour, and the finest stripes down in another between them. */
    async function expectExactPixels() {
      const [[across], [inverse], [down]] = [18, 19, 38].map((index) => grayCodePattern(BEAMER, index));
      const pattern = [across, { color: [200, 90, 17], columns: inverse.columns, rows: down.rows }];
      const expected = Buffer.alloc(3 * BEAMER.width * BEAMER.height);
      for (const { color, columns, rows } of pattern)
        for (let i = 0; i < expected.length / 3; i++)
          if (columns[i % BEAMER.width] && rows[Math.floor(i / BEAMER.width)]) expected.set(color, 3 * i);
      await until(async () => {
        await projector.show(pattern).catch(() => {});
        return desktop.pixels(BEAMER).equals(expected);
      });
      expect(projector.knownInfo).toEqual({ width: 801, height: 601 });
    }

    beforeAll(async () => {
      desktop = await startDesktop(1441, 601, scratch());
      vi.stubEnv('DISPLAY', desktop.name);
      desktop.run('xrdb', ['-nocpp', '-merge'], 'Xft.dpi: 144\n');
      desktop.run('xrandr', ['--setmonitor', '*DESK', '640/160x480/120+0+0', 'screen']);
      served = await startMaster(scratch());
      pages = await PageServer.start({ master: new MasterClient(served.url), feed: new Feed(), clock });
      projector = new KeptProjector((onLost) => kioskProjector('beamer')('beamer', pages, onLost), clock);
    });

    afterAll(async () => {
      await projector.keeper.close();
      pages.close();
      await Promise.all([served.close(), desktop.close()]);
      vi.unstubAllEnvs();
    });

    test('waits for its display, and then the screen’s pixels equal the pattern, even with no window manager', async () => {
      await projector.keeper.firstTry;
      expect(projector.keeper.fault.message).toMatch(/no display beamer.* has DESK \(640x480 at 0,0\)/);
      addBeamer();
      expect(await listDisplays()).toContainEqual({ id: 'BEAMER', ...BEAMER, scale: 1, isPrimary: false });
      await expectExactPixels();
      expect(String(desktop.run('xset', ['q']))).toMatch(/timeout: +0 /);
    });

    test.each([
      ['page', /--type=renderer/, /page crashed/],
      ['browser', /^(?!.*--type=).*--kiosk/, /browser ended \(SIGKILL\)/],
    ])('comes back under a window manager after its %s is killed', async (_, commandLine, cause) => {
      desktop.startManager();
      const before = projector.keeper.device;
      for (const id of descendants(commandLine)) killIfAlive(id);
      await until(() => ![before, null].includes(projector.keeper.device));
      expect(projector.keeper.fault.message).toMatch(cause);
      await expectExactPixels();
    });

    test('leaves when its display does', async () => {
      desktop.run('xrandr', ['--delmonitor', 'BEAMER']);
      await until(
        () => /no display beamer/.test(projector.keeper.fault.message) && descendants(/--kiosk/).length === 0,
      );
    });
  },
);
