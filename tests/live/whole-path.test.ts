import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { Site } from '../../server/site/site.js';
import { project } from '../../shared/geometry/lens.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { addScaled, centroid, distance, length } from '../../shared/math/vec3.js';
import { install } from '../../simulator/installation.js';
import { isTrulyLit, traceLight } from '../../simulator/truth.js';
import { realFromWorld } from '../harness/against-truth.js';
import { startLiveRoom } from '../harness/live-room.js';
import { Studio } from '../harness/studio.js';
import { colorError, markerError, overlapEvenness, unmeasured, whiteOnWalls } from '../harness/true-light.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders } from '../support/cli.js';
import { newPage } from '../support/pages.js';

const scratch = scratchFolders();
const folder = scratch();
const installation = install({ units: 2, seed: 4 });
let room = null;
let report = null;
let scene = null;

/** Whack-a-Mole's own mole and scoring on dark walls, with one mole that waits for as long as a slow machine needs. */
function patientWhackAMole() {
  const game = join(scratch(), 'patient');
  const original = (file) => JSON.stringify(join(import.meta.dirname, '../../experiences/whack-a-mole', file));
  mkdirSync(game);
  writeFileSync(
    join(game, 'view.ts'),
    `import view from ${original('view.ts')}; export default { kinds: view.kinds };`,
  );
  writeFileSync(
    join(game, 'game.ts'),
    `import game from ${original('game.ts')};
     const place = { on: 'wall', radius: 0.45, height: [0.9, 1.2], reachable: true };
     const start = (game) => game.spawn('mole', { ...game.room.findSpot(place), radius: 0.15 }, { lifetime: 1000 });
     export default { ...game, tick: undefined, start };`,
  );
  return game;
}

beforeAll(async () => {
  room = await startLiveRoom(installation, folder, { experience: patientWhackAMole() });
  report = await room.master.jobs.calibrate();
  scene = { installation, rig: room.master.model.rig, room: room.master.model.room };
});

/** Runs in the page. Drawing on in software would starve the sensors. */
function stopAtFirstPicture() {
  const request = requestAnimationFrame;
  let framesLeft = 3;
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      if (document.body.dataset.revision && --framesLeft < 0) document.body.dataset.isStill = 'true';
      else draw(time);
    });
}

/** The middle of all the light that a framebuffer throws on the real wall. Its rim is the round shade of the mole's hole. */
async function middleOfLight(screenshot, unit) {
  const { data, info } = await sharp(screenshot).greyscale().raw().toBuffer({ resolveWithObject: true });
  const lit = [...data.keys()]
    .filter((pixel) => data[pixel] > 0)
    .map((pixel) => traceLight(installation, unit, pixel % info.width, Math.floor(pixel / info.width)).point);
  expect(lit.length).toBeGreaterThan(1000);
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(lit, (point) => point[axis]).sort());
  return centroid([0, -1].map((end) => sorted.map((values) => values.at(end))));
}

test('a mole is drawn by the page, lands on its spot, is touched, and scores on every unit', async () => {
  onTestFinished(() => room.close());
  expect(report).toMatchObject({ verdict: 'pass', problems: [] });
  const { master, units, simulation } = room;
  const [mole] = master.feed.game.entities.values();
  const toReal = realFromWorld(installation, master.model.rig);
  const spot = transform(toReal, mole.position);
  const pixels = master.model.rig.projectors.map(
    ({ lens, worldFromProjector }) => project(lens, transform(invert(worldFromProjector), mole.position)) ?? [-1, -1],
  );
  const [unit] = [0, 1].sort((a, b) => Math.abs(pixels[a][0] - 640) - Math.abs(pixels[b][0] - 640));
  const wall = traceLight(installation, unit, ...pixels[unit]);
  expect(isTrulyLit(installation, unit, wall.point)).toBe(true);

  // The player stands square in front of it, so that the mole's body stays inside that rim.
  await until(() => master.status.units.every(({ tracking }) => tracking));
  simulation.enter({ strolls: false });
  const arrival = simulation.act({ do: 'walk', point: addScaled(wall.point, wall.normal, 1.8) });
  await until(() => master.units.connected.every(({ lastObservation }) => lastObservation > arrival + 1.5));
  await until(() => units[unit].feed.players.length === 1 && length(units[unit].feed.players[0].velocity) < 0.05);
  const [{ body }] = simulation.world.peopleAt(Number.POSITIVE_INFINITY);
  expect(distance(transform(toReal, units[unit].feed.players[0].head), body.head)).toBeLessThan(0.1);

  const browser = await launchHeadless();
  try {
    const page = await newPage(browser, { viewport: { width: 1280, height: 720 } });
    await page.addInitScript(stopAtFirstPicture);
    await page.goto(units[unit].pageUrl(installation.units[unit].name));
    await page.waitForSelector('body[data-is-still]', { state: 'attached' });
    const landed = await middleOfLight(await page.screenshot(), unit);
    console.log(`The mole's light landed ${(1000 * distance(landed, spot)).toFixed(1)} mm from its spot.`);
    expect(distance(landed, spot)).toBeLessThan(0.01);
  } finally {
    await browser.close();
  }

  expect(units.map(({ feed }) => feed.game.state.score)).toEqual([0, 0]);
  expect(simulation.act({ do: 'touch', point: wall.point, normal: wall.normal, hold: 3 })).not.toBeNull();
  await until(() => units.every(({ feed }) => feed.game.state.score > 0));
  expect(units.map(({ feed }) => feed.game.state.score)).toEqual([2, 2]);
});

test('each projector’s response and black level are measured through auto-exposure', () => {
  scene.rig.projectors.forEach(({ response }, unit) => {
    const { gamma, blackLevel } = installation.units[unit].projector;
    for (const ramp of [response.grey, response.red, response.green, response.blue]) {
      for (const [step, level] of response.levels.entries())
        expect(Math.abs(ramp[step] / ramp.at(-1) - (level / 255) ** gamma)).toBeLessThan(0.03);
    }
    expect(Math.abs(response.blackLevel - blackLevel)).toBeLessThan(0.002);
  });
});

test('traced through the true projectors, the picture is in place, even across overlaps, and true in colour', async () => {
  const studio = await Studio.open();
  try {
    const marker = [-0.5, 1.3, -1.3];
    const trials = [
      { marker, eye: [0, 1.65, 0.8] },
      { marker, eye: [-0.9, 1.2, 0.9] },
    ];
    const misled = {
      ...trials[0],
      trackedHead: transform(invert(realFromWorld(installation, scene.rig)), [0.3, 1.65, 0.8]),
    };
    const errors = await markerError(studio, scene, [...trials, misled]);
    expect(errors.pop()).toBeGreaterThan(0.5);
    expect(Math.max(...errors)).toBeLessThan(0.3);

    const overlaps = await overlapEvenness(studio, scene, '#a0a0a0', 40);
    expect(overlaps.map(({ solid }) => solid.role)).toEqual(expect.arrayContaining(['wall', 'floor']));
    expect(Math.max(...overlaps.map(({ spread }) => spread))).toBeLessThan(0.05);

    expect(await whiteOnWalls(studio, scene, 60)).toBeGreaterThan(0.75);

    studio.setOutput({ evenness: 1 });
    const colors = ['#ffffff', '#a0a0a0'];
    const plain = await colorError(studio, { ...scene, rig: unmeasured(scene.rig) }, colors, 60);
    expect(await colorError(studio, scene, colors, 60)).toBeLessThan(plain / 2);
    expect(studio.errors).toEqual([]);
  } finally {
    await studio.close();
  }
});

test('with the master gone, the capture that it saved solves on other threads, to the same rig', async () => {
  const live = await new Site(folder).readRig();
  const elsewhere = new Site(scratch());
  const { status, stdout } = await roomlight(
    'solve',
    join(folder, 'capture'),
    '--site',
    elsewhere.folder,
    '--threads',
    '2',
    '--json',
  );
  expect([status, JSON.parse(stdout).projectors]).toEqual([0, report.projectors]);
  expect(await elsewhere.readRig()).toEqual(live);
});
