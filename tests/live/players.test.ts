import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { readMotion } from '../../server/show/clips/clip-files.js';
import { Site } from '../../server/site/site.js';
import { asClip } from '../../shared/motion/clip-json.js';
import { readKinectCsv } from '../../shared/motion/kinect-csv.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../harness/against-truth.js';
import { startLiveRoom } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { seriousViolations } from '../support/accessibility.js';
import { scratchFolders } from '../support/cli.js';
import { newPage } from '../support/pages.js';
import { toCsv, wavingRows } from '../support/waving-csv.js';

const GAME = `import { defineGame } from 'roomlight/game';
export default defineGame({
  state: { pads: [], jumps: 0, touched: '', bumps: 0 },
  kinds: { post: {} },
  physics: { post: { gravity: 0 } },
  start(game) { game.spawn('post', { position: [0.3, 1.2, -1.2], radius: 0.3 }); },
  tick(game) {
    game.state.pads = game.controllers.map(({ id, leftStick }) => [id, ...leftStick]);
    game.state.jumps += game.controllers.filter((pad) => pad.pressed('a')).length;
  },
  onTouch(game, touch) { if (touch.by === 'touch') game.state.touched = touch.surface; },
  onBody: { post(game) { game.state.bumps++; } },
});`;

const folder = scratchFolders();
const site = new Site(folder());
let room = null;
let browser = null;
const state = () => room.master.feed.game.state;

beforeAll(async () => {
  const [installation, experience] = [install({ room: 'bare-box', units: 1 }), folder()];
  writeFileSync(join(experience, 'game.ts'), GAME);
  await site.save({ rig: trueRig(installation), room: boxRoom([4.5, 2.6, 3.6]) });
  room = await startLiveRoom(installation, site.folder, { experience });
  await until(() => room.master.status.units.every(({ tracking }) => tracking));
  room.simulation.enter({ strolls: false });
  browser = await launchHeadless();
});

afterAll(async () => {
  await browser?.close();
  await room?.close();
});

async function open(path, options) {
  const page = await newPage(browser, options);
  await page.goto(new URL(path, room.url).href);
  return page;
}

test('a body bumps an entity, and a touch reaches the game with its surface', async () => {
  await until(() => room.master.feed.sensing?.particles);
  room.simulation.act({ do: 'touch', point: [0.1, 1.1, -1.8], normal: [0, 0, 1], hold: 3 });
  await expect.poll(() => [state().touched, state().bumps > 0]).toEqual([expect.stringMatching(/./), true]);
  expect(room.master.model.room.surfaces.find(({ id }) => id === state().touched).label).toBe('wall');
});

test('the keyboard and a gamepad steer, and leave when unplugged', async () => {
  const page = await open('/app/controller.html');
  await page.getByText('Connected').waitFor();
  await page.keyboard.down('KeyW');
  await page.keyboard.press('Space');
  await expect.poll(state).toMatchObject({ pads: [[1, 0, 1]], jumps: 1 });
  await page.evaluate(() => {
    navigator.getGamepads = () => [
      { id: 'Pad', connected: true, mapping: 'standard', axes: [-1, 0, 0, 0], buttons: [] },
    ];
  });
  await expect.poll(() => state().pads[1]).toEqual([2, -1, 0]);
  await page.evaluate(() => {
    navigator.getGamepads = () => [null];
  });
  await until(() => state().pads.length === 1);
  await page.close();
  await until(() => state().pads.length === 0);
});

test('two thumbs on a phone steer and press at once, and let go', async () => {
  const page = await open('/app/controller.html', { viewport: { width: 740, height: 360 }, hasTouch: true });
  await page.getByText('Connected').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  const [stick, key] = [
    await page.getByLabel('The left stick').boundingBox(),
    await page.getByText('A', { exact: true }).boundingBox(),
  ];
  const touchPoints = [
    { id: 0, x: stick.x + 0.95 * stick.width, y: stick.y + stick.height / 2 },
    { id: 1, x: key.x + key.width / 2, y: key.y + key.height / 2 },
  ];
  const jumps = state().jumps + 1;
  const screen = await page.context().newCDPSession(page);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
  await expect.poll(state).toMatchObject({ pads: [[1, expect.closeTo(1), expect.closeTo(0, 1)]], jumps });
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await expect.poll(() => state().pads).toEqual([[1, 0, 0]]);
  await page.close();
});

test('the clip panel records a player, plays, scrubs, trims and mirrors', async () => {
  const page = await open('/#clips', { viewport: { width: 920, height: 640 } });
  room.simulation.setConditions({ joints: true });
  await until(() => room.master.feed.players[0]?.joints);
  await page.getByRole('button', { name: 'Record' }).click();
  await page.getByLabel('Name of the new clip').fill('Wave');
  await page.keyboard.press('Enter');
  await page.getByText('Recording Wave').waitFor();
  const end = room.simulation.act({
    do: 'perform',
    point: [0, 0, -1],
    clip: asClip(readKinectCsv(toCsv(wavingRows(60)), 'wave')),
  });
  await until(() => Date.now() / 1000 > end);
  await page.getByRole('button', { name: 'Finish' }).click();
  await page.getByRole('button', { name: 'Play' }).click();
  const time = page.getByRole('slider', { name: 'Time' });
  await until(async () => Number(await time.inputValue()) > 0);
  await page.getByRole('button', { name: 'Stop' }).click();
  await until(async () => (await time.inputValue()) === '0');
  expect(await seriousViolations(page)).toEqual([]);
  await time.fill('1');
  await page.getByRole('button', { name: 'Start here' }).click();
  await page.getByLabel('Mirror').check();
  await page.getByRole('button', { name: 'Save a copy' }).click();
  await page.getByLabel('Name of the copy').fill('Left wave');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Rename Left wave' }).click();
  await page.getByLabel('New name').fill('Left');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Left \d/, pressed: true }).waitFor();

  const [raw, copy] = await Promise.all(['Wave', 'Left'].map((name) => readMotion(site.path(`clips/${name}.rlclip`))));
  const [LEFT_HAND, RIGHT_HAND] = [7, 11];
  expect(copy.frames.length / 30).toBeCloseTo(raw.times.at(-1) - 1, 0);
  expect(
    Math.max(...raw.frames.slice(-20).map((pose) => pose[RIGHT_HAND].position[1] - pose[LEFT_HAND].position[1])),
  ).toBeGreaterThan(0.3);
  expect(
    Math.max(...copy.frames.slice(-20).map((pose) => pose[LEFT_HAND].position[1] - pose[RIGHT_HAND].position[1])),
  ).toBeGreaterThan(0.3);
});
