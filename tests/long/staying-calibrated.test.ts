import { existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startUnit } from '../../client/node/unit.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { median } from '../../shared/math/statistics.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { SimulatedProjector } from '../../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { install } from '../../simulator/installation.js';
import { Simulation } from '../../simulator/world/simulation.js';
import { lightErrors, trueRig } from '../harness/against-truth.js';
import { silentLog, startLiveRoom, startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders } from '../support/cli.js';
import { leisurely } from '../support/leisurely.js';

const scratch = scratchFolders();
const trueMedianMm = (installation, rig) => Math.max(...lightErrors(installation, rig).asSensed.map(median));

describe('a calibrated room', () => {
  const installation = install({ sensor: 'kinect-v1', units: 2 });
  let room = null;
  const command = (...args) => roomlight(...args, '--master', room.url.href, '--json');

  beforeAll(async () => {
    const site = new Site(scratch());
    await site.save({ rig: trueRig(installation), room: boxRoom([5.5, 2.6, 3.7]) });
    room = await startLiveRoom(installation, site.folder);
  });
  afterAll(() => room?.close());

  test('keeps its rig when a lens cap fails a calibration, and can go on without that projector', async () => {
    const { master, simulation } = room;
    const before = readFileSync(master.site.path('rig.json'), 'utf8');
    const capped = structuredClone(simulation.world.installation);
    capped.units[1].projector.brightness = [0, 0, 0];
    simulation.rearrange(capped);
    const { status, stdout } = await command('calibrate');
    expect([status, JSON.parse(stdout).problems]).toMatchObject([
      3,
      [{ code: 'projector-unseen', devices: ['unit-2'] }],
    ]);
    expect([readFileSync(master.site.path('rig.json'), 'utf8'), master.status.mode]).toEqual([before, 'playing']);
    expect(await (await fetch(new URL('/report', room.url))).text()).toContain('projector-unseen');

    await room.close();
    room = null;
    const elsewhere = scratch();
    expect((await roomlight('solve', master.site.folder, '--site', elsewhere)).status).toBe(3);
    expect(existsSync(`${elsewhere}/rig.json`)).toBe(false);
    expect(
      (await roomlight('solve', master.site.folder, '--site', elsewhere, '--without', 'projector:unit-2')).status,
    ).toBe(0);
  });
});

describe('a capture', () => {
  test('measures a long delay through repeated frames, and repeats what a passer-by spoils', async ({
    onTestFinished,
  }) => {
    const installation = install({ sensor: 'kinect-v1', units: 1 });
    Object.assign(installation.units[0].projector, { delay: 0.45 });
    Object.assign(installation.units[0].sensor, { repeats: 3 });
    const room = await startLiveRoom(installation, scratch());
    onTestFinished(() => room.close());
    const calibration = room.master.jobs.calibrate();
    await until(() => room.master.status.progress?.fraction > 0.2);
    room.simulation.enter({ strolls: false });
    await clock.sleep(room.simulation.act({ do: 'walk', point: [-0.5, 0, -0.9] }) - clock.now());
    room.simulation.leave();
    const report = await calibration;
    expect(report).toMatchObject({ verdict: 'pass', projectors: [{ outlierShare: 0 }] });
    expect(report.projectors[0].points).toBeGreaterThan(55_000);
    expect(trueMedianMm(installation, room.master.model.rig)).toBeLessThan(3);
  });

  test('follows the physical projectors when two outputs swap, and notices a display that changes size', async ({
    onTestFinished,
  }) => {
    const installation = install({ sensor: 'kinect-v1', units: 2 });
    const simulation = new Simulation(installation, clock);
    const served = await startMaster(scratch());
    const { master, url } = served;
    const start = async (outputs) => {
      const sensors = [0, 1].map((unit) => leisurely(new SimulatedSensor(simulation.world, unit, clock)));
      const displays = outputs.map((unit) => new SimulatedProjector(simulation, unit));
      const unit = await startUnit({
        masterUrl: url,
        name: 'pc',
        sensors,
        projectors: displays.map((display) => async () => display),
        clock,
        log: silentLog,
      });
      onTestFinished(() => unit.close());
      await until(() => master.status.units[0]?.connected);
      return { unit, displays };
    };
    onTestFinished(() => served.close());
    const { unit } = await start([0, 1]);
    await master.jobs.calibrate();
    const lenses = master.model.rig.projectors.map(({ lens }) => lens);
    await unit.close();
    await until(() => !master.status.units[0].connected);

    const { displays } = await start([1, 0]);
    await until(() => master.status.alerts.length > 0 && master.status.mode === 'playing');
    expect(master.status.alerts).toMatchObject([{ code: 'displays-swapped', devices: ['pc.1', 'pc.2'] }]);
    expect(master.model.rig.projectors.map(({ name, lens }) => [name, lens])).toEqual([
      ['pc.1', lenses[1]],
      ['pc.2', lenses[0]],
    ]);

    displays[0].info.width = 1024;
    await until(() =>
      master.status.alerts.some(({ code, devices }) => code === 'display-changed' && devices[0] === 'pc.1'),
    );
  });
});
