import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { checkSensorContract, systemClock as clock } from 'roomlight/drivers';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { SimulatedSensor } from '../simulator/devices/simulated-sensor.js';
import { install } from '../simulator/installation.js';
import { World } from '../simulator/world/world.js';
import { scratchFolders } from './support/cli.js';

test.each(['kinect-v1', 'kinect-v2', 'femto', 'realsense'])('the simulated %s keeps the contract', async (sensor) => {
  const world = new World(install({ units: 1, sensor, room: 'bare-box' }));
  expect(await checkSensorContract(new SimulatedSensor(world, 0, clock))).toEqual([]);
});

const scratch = scratchFolders();
const [driver, check] = [
  ...readFileSync(join(PACKAGE_ROOT, 'docs/drivers.md'), 'utf8').matchAll(/```js\n(.*?)```/gs),
].map(([, code]) => code);

/** Runs the manual's check on a driver, in a folder outside the repository that links to it. */
function checkAsUser(source) {
  const folder = scratch();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(PACKAGE_ROOT, join(folder, 'node_modules/roomlight'), 'junction');
  const files = { 'package.json': '{ "type": "module" }', 'my-driver.js': source, 'check.js': check };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return promisify(execFile)(process.execPath, ['check.js'], { cwd: folder });
}

test.concurrent('the manual’s driver keeps the contract', async () => {
  await expect(checkAsUser(driver)).resolves.toMatchObject({ stderr: '' });
});

test.concurrent.each([
  ['has its own clock', 'clock.now()', 'clock.now() - 4', 'gives the newest frame'],
  [
    'reuses a buffer',
    'new Uint16Array(320 * 240)',
    '(globalThis.kept ??= new Uint16Array(320 * 240))',
    'gives buffers away',
  ],
  ['cuts its image short', '320 * 240', '320 * 200', 'its depth is not 320x240'],
  ['accepts any stream', 'checkStreams(info, streams);', '', 'refuses streams'],
])('the contract catches a driver that %s', async (_, sound, faulty, complaint) => {
  await expect(checkAsUser(driver.replace(sound, faulty))).rejects.toThrow(complaint);
});
