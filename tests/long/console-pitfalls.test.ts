import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { Site } from '../../server/site/site.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';
import { install } from '../../simulator/installation.js';
import { startMaster, startUnits } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { scratchFolders, startRoomlight } from '../support/cli.js';
import { leisurely } from '../support/leisurely.js';
import { findersOn, newPage } from '../support/pages.js';

// A calibrated site whose units are all away, on a tablet.

const TABLET = { width: 1024, height: 768 };
const HALL = '{"type":"Polygon","coordinates":[[[60,0],[80,0],[80,12],[60,12],[60,0]]]}';
const site = new Site(scratchFolders()());
let [served, browser, page] = [null, null, null];

const { button, see } = findersOn(() => page);
const go = (screen) => page.locator(`nav a[href="#${screen}"]`).click();
const seeNo = (text) => page.getByText(text).first().waitFor({ state: 'hidden' });
const refreshed = () => page.waitForResponse('**/api/overview');
const post = (path, body) => fetch(new URL(`/api/${path}`, served.url), { method: 'POST', body: JSON.stringify(body) });

beforeAll(async () => {
  const room = sampleRoom('living-room');
  await site.save({ room, rig: virtualRig(room) });
  [served, browser] = await Promise.all([startMaster(site.folder), launchHeadless()]);
  page = await newPage(browser, { viewport: TABLET, reducedMotion: 'reduce' });
  await page.goto(served.url.href);
});
afterAll(() => Promise.all([browser?.close(), served?.close()]));

test('with no unit online, opens at Connect and does not say that it plays', async () => {
  await see('Connect your units');
  await see('No projector is online');
  await go('play');
  await see('Waiting for a calibrated projector');
  expect(await page.locator('.app').innerText()).not.toMatch(/playing/i);
});

test('says on every screen that a unit is not in the calibration', async () => {
  const units = await startUnits(install({ units: 1, room: 'bare-box' }), served, leisurely);
  await see('Unit unit-1 is not in the calibration');
  await button('Calibrate unit-1').waitFor();
  expect(await page.locator('nav a[href="#calibrate"]').textContent()).toContain('1 unit left out');
  await units.close();
  await seeNo('is not in the calibration');
});

test('keeps what is being typed while another console changes it, and the focus once it is sent', async () => {
  await go('schedule');
  const field = page.getByLabel('Minutes of warm-up');
  await field.fill('1');
  await post('schedule', { warmUpMinutes: 7, afterHoursMinutes: 33 });
  await until(async () => (await page.getByLabel('after hours').inputValue()) === '33');
  await page.keyboard.type('5');
  await page.keyboard.press('Enter');
  const stored = async () => (await (await fetch(new URL('/api/schedule', served.url))).json()).warmUpMinutes;
  await until(async () => (await stored()) === 15);
  await refreshed();
  await page.keyboard.press('ArrowUp');
  await until(async () => (await stored()) === 16);
  await field.fill('999');
  await page.keyboard.press('Enter');
  await see('(not saved)');
});

test('saves a tag where it was slowly typed, and a chosen surface shapes only that tag', async () => {
  await go('tag');
  await page.getByRole('combobox', { name: 'Surface' }).selectOption('table-1');
  await button('Fragile').click();
  await page.getByLabel('X (m)').clear();
  for (const key of '1.25') {
    await page.keyboard.type(key);
    await post('setup', { step: 'check' });
    await refreshed();
  }
  await button('Save tag').click();
  await button('Keep out').click();
  await page.getByLabel('X (m)').fill('125');
  await see(/"keep-out" is 12\d\.\d\d m outside the room/);
  await button('Save tag').click();
  await button('Save anyway').click();
  await page.getByText('Outside the room', { exact: true }).waitFor();
  const [fragile, keepOut] = served.master.model.room.tags.filter(({ source }) => !source);
  expect(fragile.centre[0]).toBe(1.25);
  expect(fragile.size[1]).toBeLessThan(0.3);
  expect(keepOut.size).toEqual([1, 2, 1]);
  expect((await (await fetch(new URL('/api/room', served.url))).json()).warnings).toHaveLength(1);
});

test('frames an imported room, and going back keeps the tags as it says', async () => {
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'hall.geojson', mimeType: 'application/json', buffer: Buffer.from(HALL) });
  await button('Import').last().click();
  await see('The room is imported.');
  const stage = await page.locator('.stage').boundingBox();
  await until(async () => {
    const floor = await page.locator('.pin', { hasText: 'Floor' }).boundingBox();
    return floor && Math.abs(floor.x + floor.width / 2 - stage.x - stage.width / 2) < 20;
  });
  await page.locator('.stage canvas').click();
  await until(async () => (await page.getByRole('combobox', { name: 'Surface' }).inputValue()) === 'floor-1');

  await post('rollback', {});
  await post('room/untag', { name: 'keep-out' });
  await site.saveCalibration({ room: served.master.model.room });
  await post('room/untag', { name: 'fragile' });
  await go('calibrate');
  await see('Your tags stay as they are now');
  await button('Go back 1 calibration').click();
  await see('The earlier calibration is in use');
  expect(served.master.model.room.tags.filter(({ source }) => !source)).toEqual([]);
});

test('shows a recording on every screen, tells of the restart that ended it, and drops errors that are over', async () => {
  await post('clips/record', { name: 'Wave' });
  await see('Recording Wave');
  await see('The player is not tracked');
  await served.close();
  await see('The console reconnects by itself');
  served = await startMaster(site.folder, { port: Number(served.url.port) });
  await see('The master restarted while "Wave" was being recorded. Nobody was tracked');
  await page.getByRole('region', { name: 'Alerts' }).getByRole('button', { name: 'Dismiss' }).click();
  await seeNo('The master restarted');

  await go('clips');
  await post('clips/record', { name: 'Again' });
  await button('Finish').click();
  await see('Nobody was tracked while recording');
  await go('connect');
  await seeNo('Nobody was tracked while recording');
});

test.each([
  [360, 640],
  [844, 390],
  [768, 1024],
  [1024, 768],
  [1366, 650],
  [1440, 730],
])('has its whole menu in view at %i by %i', async (width, height) => {
  await page.setViewportSize({ width, height });
  const boxes = await page
    .locator('nav a')
    .evaluateAll((links) => links.map((link) => link.getBoundingClientRect().toJSON()));
  const isUsable = (box) =>
    box.left >= 0 &&
    box.top >= 0 &&
    box.right <= width &&
    box.bottom <= height &&
    Math.min(box.width, box.height) >= 44;
  expect(boxes.filter((box) => !isUsable(box))).toEqual([]);
});

test('a rehearsal leaves the first calibration to the installer', async () => {
  const { child, output, closed } = startRoomlight(['demo', '--rehearse', '--no-open', '--port', '0', '--units', '1']);
  try {
    const [, url] = await until(() => output.stderr.match(/Set the room up at (\S+)/));
    await page.goto(url);
    await button('Check the aim').waitFor();
    await go('calibrate');
    await button('Start calibrating').waitFor();
  } finally {
    child.kill('SIGINT');
    await closed;
  }
});
