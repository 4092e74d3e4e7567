import { existsSync, readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startUnit } from '../../client/node/unit.js';
import { lightErrors } from '../../scripts/bench/support/against-truth.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { median, radians } from '../../shared/math/statistics.js';
import { SimulatedProjector } from '../../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { install } from '../../simulator/installation.js';
import { plus } from '../../simulator/vectors.js';
import { Simulation } from '../../simulator/world/simulation.js';
import { roomlight, scratchFolders, until } from '../support/cli.js';
import { silentLog, startLiveRoom, startMaster } from '../support/live-room.js';

const scratch = scratchFolders();
const trueMedianMm = (installation, rig) => Math.max(...lightErrors(installation, rig).asSensed.map(median));

/** The installation with one unit tipped down on its mount. */
function bumped(installation, unit, angle) {
  const copy = structuredClone(installation);
  const { projector, sensor } = copy.units[unit];
  for (const optics of [projector.optics, sensor.depth, sensor.color]) {
    const { down, forward } = optics.stance;
    const turned = (axis, towards, sign) =>
      plus(
        axis.map((value) => value * Math.cos(angle)),
        towards,
        sign * Math.sin(angle),
      );
    optics.stance = { ...optics.stance, forward: turned(forward, down, 1), down: turned(down, forward, -1) };
  }
  return copy;
}

describe('a calibrated room', () => {
  const installation = install({ sensor: 'kinect-v1', units: 2 });
  let room = null;
  const command = (...args) => roomlight(...args, '--master', room.url.href, '--json');

  beforeAll(async () => {
    room = await startLiveRoom(installation, scratch());
    await room.master.calibrate();
  });
  afterAll(() => room?.close());

  test('blames a one-degree bump on its unit and not on a player, redoes that unit alone, and can go back', async () => {
    const { master, simulation } = room;
    const before = await master.site.readRig();
    simulation.enter({ strolls: true });
    await clock.sleep(6);
    expect(master.status.alerts).toEqual([]);
    const knocked = bumped(installation, 1, radians(1));
    simulation.rearrange(knocked);
    await until(() => master.status.alerts.length > 0);
    expect(JSON.parse((await command('status')).stdout).alerts).toMatchObject([
      { code: 'unit-bumped', devices: ['unit-2'], message: expect.stringMatching(/about (0\.9|1\.[01])°/) },
    ]);

    expect(await command('scan')).toMatchObject({ status: 3, stderr: expect.stringMatching(/unit-2 has moved/) });

    simulation.leave();
    expect((await command('calibrate', '--unit', 'unit-2')).status).toBe(0);
    const after = await master.site.readRig();
    expect([after.sensors[0], after.projectors[0]]).toEqual([before.sensors[0], before.projectors[0]]);
    expect(trueMedianMm(knocked, after)).toBeLessThan(1);
    expect(master.status).toMatchObject({ mode: 'playing', alerts: [] });

    expect((await command('rollback')).status).toBe(0);
    expect(await master.site.readRig()).toEqual(before);
    expect((await command('rollback')).status).toBe(0);
    expect(master.rig).toEqual(after);
  });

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

    const elsewhere = scratch();
    expect((await roomlight('solve', master.site.folder, '--site', elsewhere)).status).toBe(3);
    expect(existsSync(`${elsewhere}/rig.json`)).toBe(false);
    expect(
      (await roomlight('solve', master.site.folder, '--site', elsewhere, '--without', 'projector:unit-2')).status,
    ).toBe(0);
  });
});

describe('a capture', () => {
  const running = [];
  afterEach(() => Promise.all(running.splice(0).map((part) => part.close())));

  test('measures a long delay through repeated frames, and repeats what a passer-by spoils', async () => {
    const installation = install({ sensor: 'kinect-v1', units: 1 });
    Object.assign(installation.units[0].projector, { delay: 0.45 });
    Object.assign(installation.units[0].sensor, { repeats: 3 });
    const room = await startLiveRoom(installation, scratch());
    running.push(room);
    const calibration = room.master.calibrate();
    await until(() => room.master.status.progress?.fraction > 0.2);
    room.simulation.enter({ strolls: false });
    await clock.sleep(room.simulation.act({ do: 'walk', point: [-0.5, 0, -0.9] }) - clock.now());
    room.simulation.leave();
    const report = await calibration;
    expect(report).toMatchObject({ verdict: 'pass', projectors: [{ outlierShare: 0 }] });
    expect(report.projectors[0].points).toBeGreaterThan(55_000);
    expect(trueMedianMm(installation, room.master.rig)).toBeLessThan(0.5);
  });

  test('follows the physical projectors when two outputs swap, and notices a display that changes size', async () => {
    const installation = install({ sensor: 'kinect-v1', units: 2 });
    const simulation = new Simulation(installation, clock);
    const served = await startMaster(scratch());
    const { master, url } = served;
    const start = async (outputs) => {
      const sensors = [0, 1].map((unit) => new SimulatedSensor(simulation.world, unit, clock));
      const displays = outputs.map((unit) => new SimulatedProjector(simulation, unit));
      const unit = await startUnit({
        masterUrl: url,
        name: 'pc',
        sensors,
        projectors: displays.map((display) => async () => display),
        clock,
        log: silentLog,
      });
      running.push(unit);
      await until(() => master.status.units[0]?.connected);
      return { unit, displays };
    };
    running.push(served);
    const { unit } = await start([0, 1]);
    await master.calibrate();
    const lenses = master.rig.projectors.map(({ lens }) => lens);
    await unit.close();
    await until(() => !master.status.units[0].connected);

    const { displays } = await start([1, 0]);
    await until(() => master.status.alerts.length > 0 && master.status.mode === 'playing');
    expect(master.status.alerts).toMatchObject([{ code: 'displays-swapped', devices: ['pc.1', 'pc.2'] }]);
    expect(master.rig.projectors.map(({ name, lens }) => [name, lens])).toEqual([
      ['pc.1', lenses[1]],
      ['pc.2', lenses[0]],
    ]);

    displays[0].info.width = 1024;
    await until(() =>
      master.status.alerts.some(({ code, devices }) => code === 'display-changed' && devices[0] === 'pc.1'),
    );
  });
});
