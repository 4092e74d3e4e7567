import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { resizeLens } from '../../shared/geometry/lens.js';
import { maxBy } from '../../shared/math/statistics.js';
import { dot } from '../../shared/math/vec3.js';
import { pointsOf } from '../../shared/room/points.js';
import { install } from '../../simulator/installation.js';
import { roomNamed } from '../../simulator/scene/rooms.js';
import { SHOW_FIXTURE } from '../harness/counting-film.js';
import { startMaster, startUnits } from '../harness/live-room.js';
import { Studio } from '../harness/studio.js';
import { until } from '../harness/until.js';
import { seriousViolations } from '../support/accessibility.js';
import { scratchFolders } from '../support/cli.js';
import { leisurely } from '../support/leisurely.js';
import { findersOn, newPage } from '../support/pages.js';

// One installer's day, in order: each test starts where the one before it ended.

const LABEL = '<i>Sofa</i> & co';
const folder = scratchFolders()();
const installation = install({ sensor: 'kinect-v1', units: 2 });
const errors = [];
let [served, units, browser, page] = [null, null, null, null];

const { button, link, see } = findersOn(() => page);
const isAccessible = async () => expect(await seriousViolations(page)).toEqual([]);

beforeAll(async () => {
  [served, browser] = await Promise.all([startMaster(folder), launchHeadless()]);
  page = await newPage(browser, { viewport: { width: 920, height: 640 }, reducedMotion: 'reduce' });
  page.on('pageerror', (error) => errors.push(error));
});
afterAll(() => Promise.all([browser, units, served].map((part) => part?.close())));

test('an empty console shows the command that joins a unit', async () => {
  await page.goto(served.url.href);
  await see(`roomlight unit --master ${served.url.origin} --name unit-1 --sensor kinect-v2 --display 1920,0`);
  await isAccessible();
});

test('names a badly aimed unit and says what to do, and then calibrates, checks, tags and plays', async () => {
  const layout = roomNamed('living-room');
  layout.mounts[1].yaw = Math.PI;
  units = await startUnits(install({ room: layout, sensor: 'kinect-v1', units: 2 }), served, leisurely);
  await page.locator('canvas.live').first().waitFor();
  await button('Rename unit-2').click();
  await page.getByRole('textbox').fill(LABEL);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: LABEL, exact: true }).waitFor();
  await isAccessible();

  await link('Next: aim').click();
  await button('Check the aim').click();
  await see(`${LABEL}: Unit unit-2 shares no light with unit-1.`);
  await see('Turn the unit until about a tenth of its picture overlaps');
  await see('The picture of projector unit-2 lies on one flat surface');
  await isAccessible();
  units.simulation.rearrange(installation);
  await button('Check again').click();
  await see('Every unit is well aimed.');

  await link('Next: calibrate').click();
  await button('Start calibrating').click();
  await see(/About \d+ (s|min) left/);
  await see('The calibration is good');
  await isAccessible();

  await link('Next: check').click();
  await button('Test grid').click();
  await see('Showing the test grid');
  await isAccessible();
  await button('Looks right').click();

  await button('Fragile').click();
  await page.getByLabel('Width').fill('1.6');
  await page.getByLabel('Depth').fill('1.6');
  await isAccessible();
  await button('Save tag').click();
  await see('1.6 × 0.8 × 1.6 m');
  await button('Done tagging').click();
  await button('Stop').waitFor();

  const second = await newPage(browser, { viewport: { width: 400, height: 700 }, hasTouch: true });
  await second.goto(served.url.href);
  await second.getByRole('button', { name: 'Stop' }).tap();
  await button('Start').waitFor();
  await second.close();
  expect(served.master.status.mode).toBe('idle');
  await button('Play Whack a mole').click();
  await see('Playing Whack a mole');
  await until(() => [...units.units[1].feed.game.entities.values()].some(({ kind }) => kind === 'mole'));
  await isAccessible();
  await link('Support').click();
  await see('Support bundle');
  await isAccessible();
});

test('a designer puts a video round a corner, a logo and a shader, and they outlast a restart', async () => {
  // The sensors have done their work.
  await units.close();
  units = null;
  const { room, rig } = served.master.model;
  const largest = (test) => maxBy(room.surfaces.filter(test), ({ areaM2 }) => areaM2);
  const wall = largest(({ label }) => label === 'wall');
  const side = largest(({ label, normal }) => label === 'wall' && Math.abs(dot(normal, wall.normal)) < 0.2);

  await page.getByRole('link', { name: 'Show', exact: true }).click();
  const pick = (place) => page.getByRole('combobox', { name: /^On/ }).selectOption(place);
  const send = (file) => page.getByLabel('Choose or drop a file').setInputFiles(join(SHOW_FIXTURE, file));
  const layers = () => [...served.master.feed.game.entities.values()].map(({ data }) => data.layer).filter(Boolean);
  const shown = (count) => until(() => layers().length === count);

  for (const { id } of [wall, side]) await pick(id);
  await send('unplayable/prores.mov');
  await page.getByText(/its video is ProRes\. Convert it with: ffmpeg -i prores\.mov/).waitFor();
  await send('assets/count.mp4');
  await shown(1);

  await pick(wall.id);
  await send('assets/logo.png');
  await shown(2);
  await page.getByRole('slider', { name: 'Size' }).fill('0.3');
  await page.locator('.placer image').waitFor();
  const { x, y, width, height } = await page.locator('.placer .extent').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await page.getByRole('button', { name: 'Oval mask' }).click();
  await until(() => layers()[1].mask);
  await isAccessible();

  const stage = page.getByRole('img', { name: 'The room in 3D' });
  const shader = readFileSync(join(SHOW_FIXTURE, 'assets/level.fs'), 'utf8');
  await pick('floor');
  const dataTransfer = await page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], 'level.fs'));
    return dropped;
  }, shader);
  await stage.dispatchEvent('drop', { dataTransfer });
  await shown(3);
  await page.getByRole('slider', { name: 'level' }).fill('0.8');
  await until(() => layers()[2].inputs?.level === 0.8);

  await page.getByRole('button', { name: 'Place a point' }).click();
  await stage.click();
  await page.getByLabel('Point name').fill('door');
  await page.keyboard.press('Enter');
  await until(() => pointsOf(served.master.model.room)[0]?.name === 'door');
  await stage.click();
  await page.getByRole('button', { name: /^Leave out / }).waitFor();
  expect(errors).toEqual([]);
  await page.close();

  const before = layers();
  expect(before).toMatchObject([{ on: [wall.id, side.id] }, { scale: 0.3, x: expect.any(Number) }, { on: ['floor'] }]);
  await served.close();
  served = await startMaster(folder, { experience: undefined });
  await shown(3);
  expect(layers()).toEqual(before);

  // What the projector sends, in a frame of the film whose first six bars are white.
  const studio = await Studio.open(browser);
  onTestFinished(() => studio.close());
  const { experience } = served.master.show;
  const [{ name, lens, ...projector }] = rig.projectors;
  const small = { name, ...projector, lens: resizeLens(lens, lens.width / 4, lens.height / 4) };
  studio.stage({ ...rig, projectors: [small] }, room, experience.viewCode, experience.folder);
  const { state, entities } = served.master.feed.game.snapshot();
  studio.show({ time: 63 / 30, state, entities });
  const shares = async () => {
    const { data } = await studio.frame(name);
    const share = (lit) =>
      data.filter((_, i) => i % 3 === 0 && lit.every((isOn, c) => data[i + c] > 90 === isOn)).length /
      (data.length / 3);
    return [
      [true, true, true],
      [false, true, false],
      [false, false, true],
    ].map((lit) => share(lit) > 0.005);
  };
  await expect.poll(shares).toEqual([true, true, true]);
});
