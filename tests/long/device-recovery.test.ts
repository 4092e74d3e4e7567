import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Site } from '../../server/site/site.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders, startRoomlight } from '../support/cli.js';
import { descendants, isRunning } from '../support/processes.js';

const scratch = scratchFolders();
const [steady, shaky] = [scratch(), scratch()];
const driverIn = (folder) => `${join(import.meta.dirname, '../support/own-driver.js')}:${folder}`;
const cause = (fault) => writeFileSync(join(shaky, fault), '');
let [served, unit] = [];

const alert = (code, text = '') =>
  served.master.status.alerts.find((each) => each.code === code && each.message.includes(text));
const processes = () => descendants(/sensor-child/, unit.child.pid);

/** Waits for an observation from this sensor that is made from now on. */
async function untilWatching(sensor) {
  const link = () => served.master.units.connected[0];
  const seen = new Set();
  await until(() => {
    const current = link();
    if (current && !seen.has(current)) {
      const receive = current.receive.bind(current);
      current.receive = (message) => {
        if (message.type === 'observation') seen.add(message.sensor);
        receive(message);
      };
      seen.add(current);
    }
    return seen.has(sensor);
  });
}

beforeAll(async () => {
  const depthLens = { width: 64, height: 48, fx: 58, fy: 58, cx: 31.5, cy: 23.5, k1: 0, k2: 0 };
  const sensors = ['hall.1', 'hall.2'].map((name) => ({
    name,
    unit: 'hall',
    model: { depthLens, color: null },
    depthBias: { offset: 0, scale: 1 },
    worldFromSensor: { rotation: [1, 0, 0, 0, -1, 0, 0, 0, -1], translation: [0, 1.3, 0] },
  }));
  const site = new Site(scratch());
  await site.save({ rig: { sensors, projectors: [] }, room: boxRoom([4, 2.6, 4]) });
  served = await startMaster(site.folder);
  cause('unplugged');
  const devices = [steady, shaky].flatMap((folder) => ['--sensor', driverIn(folder)]);
  unit = startRoomlight(['unit', '--master', served.url.href, '--name', 'hall', '--state', scratch(), ...devices]);
});

afterAll(async () => {
  unit.child.kill();
  await served.close();
});

test('a unit starts without a sensor, names it, plays on with the other, and takes it up when it comes', async () => {
  expect(await until(() => alert('sensor-down'))).toMatchObject({
    devices: ['hall', 'hall.2'],
    message: 'Sensor hall.2 is not working. The wall sensor is not plugged in.',
  });
  await untilWatching('hall.1');
  await expect(served.master.jobs.calibrate()).rejects.toThrow(/hall\.2 is not working.*--without sensor:hall\.2/);
  rmSync(join(shaky, 'unplugged'));
  await untilWatching('hall.2');
  await until(() => !alert('sensor-down'));
});

test('corrupt frames are dropped and named, and the sensor stays open', async () => {
  const before = processes();
  for (const [fault, defect] of [
    ['short', 'is not 64x48'],
    ['scrambled', 'is scrambled'],
  ]) {
    cause(fault);
    await until(() => alert('sensor-corrupt', defect));
  }
  await untilWatching('hall.2');
  expect(processes()).toEqual(before);
});

test('a sensor that repeats one frame is reopened, and named for as long as that has not helped', async () => {
  cause('frozen');
  await until(() => alert('sensor-recovered', 'The Wall sensor has frozen'));
  expect(await until(() => alert('sensor-advice', 'one depth image over and over'))).toMatchObject({
    devices: ['hall', 'hall.2'],
  });
  rmSync(join(shaky, 'frozen'));
  await until(() => !alert('sensor-advice'));
});

test('a killed sensor process is replaced', async () => {
  for (const id of processes()) process.kill(id, 'SIGKILL');
  await until(
    () => alert('sensor-recovered', 'hall.1') && alert('sensor-recovered', 'SIGKILL') && !alert('sensor-down'),
  );
  await untilWatching('hall.1');
});

test('an unplugged sensor, which only falls silent, is named and comes back, while the game goes on', async () => {
  const { tick } = served.master.status;
  cause('unplugged');
  await until(() => alert('sensor-down', 'hall.2'));
  await untilWatching('hall.1');
  rmSync(join(shaky, 'unplugged'));
  await until(() => !alert('sensor-down'));
  await untilWatching('hall.2');
  expect(served.master.status.tick).toBeGreaterThan(tick);
});

test('a killed unit leaves no process holding its sensors', async () => {
  const orphans = processes();
  expect(orphans).toHaveLength(2);
  unit.child.kill('SIGKILL');
  await until(() => !orphans.some(isRunning));
});

test('doctor passes a sound driver, and says which rule another breaks', async () => {
  cause('metres');
  const sensors = [steady, shaky].flatMap((folder) => ['--sensor', driverIn(folder)]);
  const { status, stdout } = await roomlight('doctor', '--master', served.url.href, ...sensors, '--json');
  const { verdict, checks } = JSON.parse(stdout);
  expect([status, verdict]).toEqual([3, 'fail']);
  expect(checks.filter((check) => check.status === 'fail')).toEqual([
    {
      subject: `sensor ${driverIn(shaky)}`,
      status: 'fail',
      message: expect.stringMatching(/in millimetres.*median reading is 2\./),
    },
  ]);
  expect(checks).toContainEqual({ subject: 'master', status: 'ok', message: 'This computer may join.' });
});

test('a driver that is none is a wrong call', async () => {
  writeFileSync(join(steady, 'empty.mjs'), 'export const answer = 42;');
  const flags = ['--master', served.url.href, '--name', 'other', '--state', steady];
  expect(await roomlight('unit', ...flags, '--sensor', join(steady, 'empty.mjs'))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/default export of .*empty\.mjs must be a function/),
  });
});
