import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startUnit } from '../../client/node/unit.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { install } from '../../simulator/installation.js';
import { Simulation } from '../../simulator/world/simulation.js';
import { trueRig } from '../harness/against-truth.js';
import { KillTrial } from '../harness/kill-trials.js';
import { silentLog, startMaster } from '../harness/live-room.js';
import { playOverPoorNetwork } from '../harness/network-trials.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();

test.concurrent('through delay, jitter and cuts, units converge and no hit counts twice', async () => {
  const outcome = await playOverPoorNetwork(scratch(), 'jitter and cuts', 6);
  expect(outcome).toMatchObject({ doubled: 0, eventsRepeated: 0 });
  expect(outcome.lost).toBeLessThan(outcome.made / 2);
  expect(outcome.disconnections).toBeGreaterThan(1);
});

test.concurrent('with half the bandwidth, frames are dropped and no event is lost', async () => {
  const outcome = await playOverPoorNetwork(scratch(), 'half the bandwidth', 8);
  expect(outcome).toMatchObject({ doubled: 0, lost: 0, eventsMissed: 0, eventsRepeated: 0, disconnections: 0 });
  expect(outcome.drops).toBeGreaterThan(0);
});

test('wrong clocks, a corrupt frame, an unplugging and a scan that is given up are mended, and play goes on', async () => {
  const installation = install({ room: 'bare-box', units: 1 });
  const site = new Site(scratch());
  await site.save({ rig: trueRig(installation), room: boxRoom([4.5, 2.6, 3.6]) });
  const served = await startMaster(site.folder);
  onTestFinished(() => served.close());
  const sensor = new SimulatedSensor(new Simulation(installation, clock).world, 0, clock);
  let spoil = (frame) => frame;
  const faulty = {
    info: sensor.info,
    start: (streams) => sensor.start(streams),
    close: () => sensor.close(),
    read: async () => sensor.read().then((frame) => spoil({ ...frame, time: frame.time + 4 })),
  };
  const ahead = { ...clock, now: () => clock.now() + 4 };
  const options = { masterUrl: served.url, name: 'unit-1', projectors: [], log: silentLog };
  const unit = await startUnit({ ...options, sensors: [faulty], clock: ahead });
  onTestFinished(() => unit.close());
  const health = () => served.master.status.units[0];
  const named = (code) =>
    until(() =>
      health()
        .faults.find((fault) => fault.code === code)
        ?.devices.includes('unit-1'),
    );
  // Not a speed: a time that is not corrected would be four seconds out.
  const tracksInTime = () => until(() => health().tracking && Math.abs(health().delayMs - 1000) < 1000);

  await named('unit-clock');
  await tracksInTime();
  expect(health().clockOffsetMs).toBeCloseTo(4000, -2);
  const { stdout } = await roomlight('status', '--master', served.url.href);
  expect(stdout).toMatch(/unit-1 +connected +\d+\/s +\d+ ms +(4\d{3}|39\d\d) ms +\d+\n.*unit-1 is 4 s ahead/);
  const metrics = await (await fetch(new URL('/metrics', served.url))).text();
  expect(metrics).toContain('roomlight_unit_fault{unit="unit-1",device="unit-1",code="unit-clock"} 1');
  expect(metrics).toMatch(/^roomlight_unit_frames_per_second\{unit="unit-1"\} [\d.]+$/m);

  spoil = (frame) => ({ ...frame, time: frame.time + 4 });
  await named('sensor-clock');
  await tracksInTime();

  spoil = (frame) => {
    spoil = (next) => next;
    return { ...frame, depthMm: frame.depthMm.slice(1000) };
  };
  await named('sensor-corrupt');

  spoil = () => Promise.reject(new Error('The device is gone.'));
  await named('sensor-down');
  await until(() => !health().tracking);
  spoil = (frame) => frame;
  await tracksInTime();

  // As when another unit fails meanwhile.
  const [link] = served.master.units.connected;
  await Promise.allSettled([link.call('scan', { sensor: 'unit-1' }), link.call('resume', null)]);
  const scanned = clock.now();
  await until(() => link.lastObservation > scanned + 0.2);
  expect(served.master.status).toMatchObject({ mode: 'playing', error: null, units: [{ disconnections: 0 }] });
});

test('a unit killed in a calibration is named, and a killed master comes back playing what was chosen', async () => {
  const folder = scratch();
  const trial = new KillTrial(folder, 'unit', true);
  onTestFinished(() => trial.close());
  await trial.start();
  expect(await roomlight('master', '--site', join(folder, 'site'), '--port', '0')).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/Another master \(process \d+/),
  });
  expect(await trial.kill('calibrating')).toMatchObject({
    fault: 'Unit unit-2 has lost its connection.',
    job: expect.stringMatching(/Unit unit-2 failed/),
  });
  await trial.kill('playing', 'master');
});
