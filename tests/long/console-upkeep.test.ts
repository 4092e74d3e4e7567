import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import whackAMole from '../../experiences/whack-a-mole/game.js';
import { GameRuntime } from '../../shared/game/runtime.js';
import { radians } from '../../shared/math/scalar.js';
import { median } from '../../shared/math/statistics.js';
import { distanceToBox } from '../../shared/room/tags.js';
import { install } from '../../simulator/installation.js';
import { lightErrors } from '../harness/against-truth.js';
import { startMaster, startUnits } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders } from '../support/cli.js';
import { bumped, withTableMoved } from '../support/installations.js';
import { leisurely } from '../support/leisurely.js';
import { findersOn, newPage } from '../support/pages.js';

// A calibrated room's upkeep, in order: each test starts where the one before it ended.

const folder = scratchFolders()();
const installation = install({ sensor: 'kinect-v1', units: 2 });
const errors = [];
let [served, units, browser, page] = [null, null, null, null];

const { button, link, see } = findersOn(() => page);

beforeAll(async () => {
  [served, browser] = await Promise.all([startMaster(folder), launchHeadless()]);
  page = await newPage(browser, { viewport: { width: 920, height: 640 }, reducedMotion: 'reduce' });
  page.on('pageerror', (error) => errors.push(error));
  units = await startUnits(installation, served, leisurely);
  await served.master.jobs.calibrate();
  await page.goto(served.url.href);
});
afterAll(() => Promise.all([browser, units, served].map((part) => part?.close())));

test('blames a one-degree bump on its unit, and mends it with one button that leaves the other unit alone', async () => {
  const { master } = served;
  const [before, report] = [master.model.rig, await master.site.readReport()];
  await until(() => master.status.units.every(({ tracking }) => tracking));
  const knocked = bumped(installation, 1, radians(1));
  units.simulation.rearrange(knocked);
  await see(/Unit unit-2 has moved by about (0\.9|1\.[01])°/);
  await expect(master.jobs.scan()).rejects.toThrow(/unit-2 has moved/);

  await button('Recalibrate unit-2').click();
  await see('is calibrated again');
  const after = master.model.rig;
  expect([after.sensors[0], after.projectors[0]]).toEqual([before.sensors[0], before.projectors[0]]);
  expect((await master.site.readReport()).projectors[0]).toEqual(report.projectors[0]);
  expect(Math.max(...lightErrors(knocked, after).asSensed.map(median))).toBeLessThan(3);
  expect(master.status).toMatchObject({ mode: 'playing', alerts: [] });

  await link('Calibrate').click();
  await button('Go back 1 calibration').click();
  await see('The earlier calibration is in use');
  expect(await master.site.readRig()).toEqual(before);
  expect((await roomlight('rollback', '--master', served.url.href)).status).toBe(0);
  expect(master.model.rig).toEqual(after);
});

/** How many of 500 moles come up within their own radius of the box. */
function molesIn(box, room, rig) {
  const game = new GameRuntime(whackAMole, { room, rig, seed: 1 });
  const holes = [];
  while (holes.length < 500) {
    game.state.nextCrackAt = 0;
    game.step();
    for (const crack of game.all('crack')) {
      holes.push(crack);
      game.remove(crack);
    }
  }
  return holes.filter(({ position, radius }) => distanceToBox(box, position) < radius).length;
}

test('keeps moles out of the fragile region, also after a restart and the rescan that moved furniture asks for', async () => {
  await link('Tag').click();
  await button('Fragile').click();
  await page.getByLabel('Width').fill('1.6');
  await page.getByLabel('Depth').fill('1.6');
  await button('Save tag').click();
  await see('1.6 × 0.8 × 1.6 m');
  const { room, rig } = served.master.model;
  const [box] = room.tags;
  expect(molesIn(box, { ...room, tags: [] }, rig)).toBeGreaterThan(25);
  expect(molesIn(box, room, rig)).toBe(0);

  await served.close();
  await see('The master does not answer.');
  units.simulation.rearrange(withTableMoved(units.simulation.world.installation, [0.7, -0.9]));
  served = await startMaster(folder, { port: Number(served.url.port) });
  const { master } = served;
  expect(molesIn(box, master.model.room, master.model.rig)).toBe(0);

  await button('Rescan the room').click();
  await see('The room was scanned again.');
  expect(master.model.room.mesh.positions).not.toEqual(room.mesh.positions);
  expect(molesIn(box, master.model.room, master.model.rig)).toBe(0);
  expect(errors).toEqual([]);
});
