import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { until } from '../harness/until.js';
import { scratchFolders, startRoomlight } from '../support/cli.js';
import { newPage } from '../support/pages.js';

const scratch = scratchFolders();

test('the demo calibrates in separate processes, plays on its page, and leaves nothing after Ctrl-C', async () => {
  const temporary = scratch();
  const flags = ['demo', '--no-open', '--port', '0', '--units', '2', '--sensor', 'kinect-v1'];
  const { child, output, closed } = startRoomlight(flags, { env: { ...process.env, TMPDIR: temporary } });
  try {
    const [, url] = await until(() => output.stderr.match(/Playing whack-a-mole at (\S+)/));
    expect(output.stderr).toMatch(/Projecting stripes from unit-2/);
    const status = await (await fetch(`${url}/api/status`)).json();
    expect(status).toMatchObject({
      mode: 'playing',
      units: ['unit-1', 'unit-2'].map((name) => ({ name, connected: true })),
    });

    const browser = await launchHeadless();
    try {
      const page = await newPage(browser, { viewport: { width: 1024, height: 768 } });
      const errors = [];
      page.on('pageerror', (error) => errors.push(error));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.goto(`${url}?detail=0.2`);
      expect(await page.locator('#units li').allTextContents()).toEqual(['unit-1', 'unit-2']);
      await page.getByText('Playing whack-a-mole').waitFor();
      const numbers = () => page.locator('#state dd').allTextContents();
      expect((await numbers()).slice(0, 2)).toEqual(['0', '60']);
      // High on the far wall. Only the left button is a click.
      const sent = await page.evaluateHandle(() => {
        const [sent, { send }] = [[], WebSocket.prototype];
        WebSocket.prototype.send = function (data) {
          if (this.url.endsWith('/simulator')) sent.push(data);
          send.call(this, data);
        };
        return sent;
      });
      await page.mouse.click(800, 115, { button: 'right' });
      expect(await sent.evaluate(({ length }) => length)).toBe(0);
      await page.mouse.click(800, 115);
      await page.getByText('The player cannot reach that').waitFor();
      await page.getByText('Plays alone').click();
      await until(async () => Number(await page.locator('#state dd').first().textContent()) > 0);
      const { data, info } = await sharp(await page.screenshot())
        .raw()
        .toBuffer({ resolveWithObject: true });
      const grass = data.filter(
        (green, i) => i % info.channels === 1 && green > data[i - 1] + 20 && green > data[i + 1] + 20,
      );
      expect(grass.length / (info.width * info.height)).toBeGreaterThan(0.02);

      await page.getByText('Shoot', { exact: true }).click();
      await page.getByLabel('whack a mole').focus();
      await page.keyboard.press('ArrowRight');
      await page.getByText('Playing floor-is-lava').waitFor();
      expect(await page.evaluate(() => document.activeElement.value)).toBe('floor-is-lava');
      await until(() => page.getByLabel('Touch or stomp').isChecked());
      // While the next view loads, the player must not play the new game by the old one's rules.
      const heldView = new Promise((resolve) => page.route('**/view.js*', resolve, { times: 1 }));
      await page.locator('#experiences').getByText('robot attack').click();
      await page.getByText('Space takes over').waitFor();
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1000)));
      await (await heldView).continue();
      await page.keyboard.down('Space');
      await until(() => page.getByLabel('Player', { exact: true }).isChecked());
      expect(errors).toEqual([]);
    } finally {
      await browser.close();
    }
  } finally {
    child.kill('SIGINT');
  }
  // The units share the demo's pipes, so these close only once every process has ended.
  expect(await closed).toEqual([0, null]);
  expect(readdirSync(temporary)).toEqual([]);
});
