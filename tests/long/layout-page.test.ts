import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { Site } from '../../server/site/site.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { seriousViolations } from '../support/accessibility.js';
import { scratchFolders } from '../support/cli.js';
import { findersOn, newPage } from '../support/pages.js';

const scratch = scratchFolders();
const NAME = '<b>chest</b>';
let browser: Browser;
beforeAll(async () => {
  browser = await launchHeadless();
});
afterAll(() => browser.close());

async function siteWithRoom() {
  const site = new Site(scratch());
  await site.save({ room: sampleRoom('living-room') });
  return site;
}

const call = (url, path, body) =>
  fetch(new URL(`/api/layout${path}`, url), body && { method: 'POST', body: JSON.stringify(body) });
const itemsAt = async (url) => (await (await call(url, '')).json()).items;
const looksOf = (master) => [...master.feed.game.entities.values()].map(({ data }) => data.look);

it('drags a red box to a valid place, confirms, and finds the layout after a restart', async () => {
  const site = await siteWithRoom();
  const file = join(scratch(), 'layout.json');
  const items = [
    { name: NAME, on: 'floor', size: [0.6, 0.6, 0.4], need: 'reach' },
    { name: 'map', on: 'wall', size: [0.6, 0.4, 0.03] },
  ];
  writeFileSync(file, JSON.stringify({ items }));
  const page = await newPage(browser, { viewport: { width: 1100, height: 760 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  const { button, see: prompt } = findersOn(() => page);
  const press = (name) => button(name).click();
  const item = page.getByRole('button', { name: NAME });

  const first = await startMaster(site.folder);
  let mended: { position: number[] }[];
  try {
    await page.goto(new URL('/#layout', first.url).href);
    await prompt('Open a layout file');
    await page.getByLabel('Open a file').setInputFiles(file);
    await prompt('Every item is valid');
    // The placer would not choose the coffee table, so the test puts the chest into it.
    await call(first.url, '/move', { index: 0, point: [-1.1, 0, 0.25] });
    await prompt('1 item is not valid');
    expect(await item.textContent()).toContain(`${NAME}It `);
    expect(await seriousViolations(page)).toEqual([]);
    expect((await call(first.url, '/confirm', {})).status).toBe(409);
    await press('Confirm');
    await press('Cancel');
    expect(existsSync(site.path('confirmed-layout.json'))).toBe(false);

    await press('Show in the room');
    await until(() => looksOf(first.master).join() === 'invalid,see');
    const { x, y, width, height } = await until(() => page.locator('.pin.invalid').boundingBox());
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 115, y + height / 2 + 25, { steps: 6 });
    await page.mouse.up();
    await prompt('Every item is valid');
    await until(() => looksOf(first.master).join() === 'reach,see');

    await press('Confirm');
    await prompt('This layout is stored');
    expect(first.master.status.experience).toBe('whack-a-mole');
    mended = await itemsAt(first.url);
    expect(mended[0].position[0]).toBeGreaterThan(-0.5);
  } finally {
    await first.close();
  }

  const second = await startMaster(site.folder, { experience: 'layout-preview' });
  try {
    expect(await itemsAt(second.url)).toEqual(mended);
    expect([...second.master.feed.game.entities.values()].map(({ position }) => position)).toEqual(
      mended.map(({ position }) => position),
    );
    await page.goto(new URL('/#layout', second.url).href);
    await prompt('This layout is stored');
    expect(await item.textContent()).toBe(`${NAME}Must be reached`);
    expect(errors).toEqual([]);
  } finally {
    await second.close();
  }
});

it('saves what a game’s thread arranges, for the next master', async () => {
  const site = await siteWithRoom();
  const experience = scratch();
  writeFileSync(
    join(experience, 'game.ts'),
    `export default { state: { before: -1 }, kinds: {}, start(game) {
      const garden = game.room.arrangement('garden');
      game.state.before = garden.things.length;
      garden.add('flower', [0.5 * garden.things.length, 0, 0]);
    } };`,
  );
  for (const before of [0, 1]) {
    const served = await startMaster(site.folder, { experience });
    try {
      expect(served.master.feed.game.state).toEqual({ before });
      const file = site.path('arrangements.json');
      await until(() => existsSync(file) && JSON.parse(readFileSync(file)).arrangements[0].things.length > before);
    } finally {
      await served.close();
    }
  }
});

it('gives each start a game of its own, and keeps a projected draft through an edit', async () => {
  const [site, experience] = [await siteWithRoom(), scratch()];
  writeFileSync(
    join(experience, 'game.ts'),
    'export default { state: {}, kinds: {}, start(game) { game.state.code = game.random(); } };',
  );
  const served = await startMaster(site.folder, { experience });
  const post = (route, body) =>
    fetch(new URL(`/api/${route}`, served.url), { method: 'POST', body: JSON.stringify(body) });
  try {
    const { game } = served.master.feed;
    const { code } = game.state;
    await post('play', {});
    expect([typeof game.state.code, game.state.code === code]).toEqual(['number', false]);

    const text = JSON.stringify({ items: [{ name: 'crate', on: 'floor', size: [0.3, 0.3, 0.3], count: 2 }] });
    await post('layout/propose', { file: { name: 'crates.json', text } });
    await post('layout/project', { on: true });
    await post('room/tag', { name: 'mine', centre: [0, 1, 0], size: [1, 1, 1] });
    expect(game.entities.size).toBe(2);
  } finally {
    await served.close();
  }
});

it('offers the props of what is playing on a tablet, and the game gets the confirmed places until it is let go', async () => {
  const site = await siteWithRoom();
  const served = await startMaster(site.folder, { experience: 'escape-room' });
  const page = await newPage(browser, { viewport: { width: 1024, height: 768 }, hasTouch: true });
  const press = (name) => page.getByRole('button', { name }).first().tap();
  const { see: prompt } = findersOn(() => page);
  const onFloor = ({ position: [x, , z] }) => [x, z].map((value) => value.toFixed(2)).join();
  const inGame = (name) => [...served.master.feed.game.entities.values()].filter(({ kind }) => kind === name);
  const chest = async () => (await itemsAt(served.url)).find(({ name }) => name === 'chest');
  try {
    await page.goto(new URL('/#layout', served.url).href);
    await prompt('Props of Escape room');
    const shown = await chest();
    expect(onFloor(shown)).toBe(onFloor(inGame('chest')[0]));
    await press('Confirm');
    await prompt('Escape room keeps its props here');

    await press(/^chest/);
    await press('Turn it left');
    await expect.poll(async () => (await chest()).quaternion).not.toEqual(shown.quaternion);
    await press('Shuffle');
    await expect.poll(async () => onFloor(await chest())).not.toBe(onFloor(shown));
    await press('Back to the confirmed layout');
    await prompt('Escape room keeps its props here');
    expect([await chest(), onFloor(inGame('chest')[0])]).toEqual([shown, onFloor(shown)]);

    // A file that names only one of the props, and then another game's layout.
    const text = JSON.stringify({ items: [{ name: 'chest', on: 'floor', size: [0.5, 0.4, 0.3] }] });
    await call(served.url, '/propose', { file: { name: 'chest.json', text } });
    await call(served.url, '/move', { index: 0, point: [0.5, 0, 0.5] });
    await call(served.url, '/confirm', {});
    await prompt('It places these by itself: door, notice');
    await served.master.show.play('test-grid');
    await call(served.url, '/propose', { example: 'treasure-hunt' });
    await call(served.url, '/confirm', { despiteRed: true });
    await served.master.show.play('escape-room');
    expect([inGame('chest').map(onFloor), inGame('rune').length, inGame('candle').length]).toEqual([
      ['0.50,0.50'],
      4,
      3,
    ]);

    await press('Let the game choose again');
    await expect.poll(async () => (await itemsAt(served.url)).length).toBe(12);
    expect(onFloor(inGame('chest')[0])).not.toBe('0.50,0.50');
  } finally {
    await page.close();
    await served.close();
  }
});
