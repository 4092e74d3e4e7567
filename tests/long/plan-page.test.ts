import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { seriousViolations } from '../support/accessibility.js';
import { scratchFolders } from '../support/cli.js';
import { findersOn, newPage } from '../support/pages.js';

const folder = scratchFolders()();
const FAR_ROOM = '{"type":"Polygon","coordinates":[[[9000,0],[9004,0],[9004,3],[9000,3],[9000,0]]]}';
let [served, browser] = [null, null];

beforeAll(async () => {
  [served, browser] = await Promise.all([startMaster(folder), launchHeadless()]);
});
afterAll(() => Promise.all([browser?.close(), served?.close()]));

test('with no unit, imports a room, plans it, lets a unit be dragged, and saves the plan', async () => {
  const page = await newPage(browser, { viewport: { width: 920, height: 640 }, reducedMotion: 'reduce' });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  const { button } = findersOn(() => page);
  const fetched = (path) => fetch(new URL(path, served.url));
  await page.goto(`${served.url.href}#plan`);
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'room.geojson', mimeType: 'application/json', buffer: Buffer.from(FAR_ROOM) });
  await button('Import').last().click();
  await page.getByText('room.geojson lies far from its origin').waitFor();
  await button('Dismiss').click();

  await page.getByLabel('Units', { exact: true }).fill('1');
  await page.getByLabel('Throw ratio').fill('0.7');
  await button('Plan the units').click();
  const shares = page.getByRole('table', { name: 'Coverage' });
  const planned = await shares.textContent();
  const { draft } = await (await fetched('/api/plan')).json();
  expect(draft.request).toMatchObject({ units: 1, projector: { throwRatio: 0.7 } });
  expect(await seriousViolations(page)).toEqual([]);

  // The handle is just under its label.
  const label = await until(() => page.locator('.pin', { hasText: 'unit-1' }).boundingBox());
  const stage = await page.locator('.stage').boundingBox();
  await page.mouse.move(label.x + label.width / 2, label.y + label.height);
  await page.mouse.down();
  await page.mouse.move(stage.x + stage.width / 2, stage.y + 0.3 * stage.height, { steps: 2 });
  await until(async () => (await shares.textContent()) !== planned);
  await page.mouse.up();
  await button('Save plan').click();
  await page.getByText('This plan is saved.').waitFor();
  const [{ worldFromProjector }] = (await served.master.site.readRig()).projectors;
  expect(worldFromProjector.translation).not.toEqual(draft.poses[0].position);

  expect(await (await fetched('/hanging-sheet')).text()).toContain('throw ratio 0.7');
  expect(await (await fetched('/api/overview')).json()).toMatchObject({ hasRig: false, units: [], alerts: [] });
  expect(errors).toEqual([]);
});
