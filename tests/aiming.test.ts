import { expect, test } from 'vitest';
import { judgeAim } from '../calibration/aiming/judge-aim.js';
import { grayCodePattern } from '../calibration/graycode/patterns.js';
import { SensorHead } from '../simulator/devices/sensor-head.js';
import { install } from '../simulator/installation.js';
import { roomNamed } from '../simulator/scene/rooms.js';
import { plus, times } from '../simulator/vectors.js';
import { World } from '../simulator/world/world.js';
import { scanOffline } from './harness/simulated-capture.js';

async function aimOf(installation) {
  const projectors = installation.units.map(({ name }) => ({ name, unit: name, width: 1280, height: 720 }));
  const [sensors, glimpses] = [[], []];
  for (const unit of projectors.keys()) {
    const head = new SensorHead(installation, unit);
    sensors.push(await scanOffline(installation, unit, true, head));
    projectors.forEach((projector, lamp) => {
      const world = new World(installation);
      const frames = [8, 9, 30, 31].map((index, i) => {
        const time = 4 * lamp + i;
        world.apply({ type: 'pattern', time, unit: lamp, pattern: grayCodePattern(projector, index) });
        return head.frame(world, time + 0.9, ['luma']).luma;
      });
      glimpses.push({ sensor: sensors[unit].name, projector: projector.name, frames });
    });
  }
  return judgeAim({ sensors, projectors }, glimpses).report;
}

async function problemsAfter(change) {
  const installation = install({ sensor: 'kinect-v1', units: 1 });
  change(installation, installation.units[0]);
  return (await aimOf(installation)).problems;
}

test('bounced light, and exposure that is still settling, are no overlap', async () => {
  const room = roomNamed('living-room');
  room.mounts[1].yaw = Math.PI;
  const installation = install({ room, sensor: 'kinect-v1', units: 3, errors: 'field' });
  const { overlaps, problems } = await aimOf({ ...installation, units: installation.units.slice(1) });
  expect(overlaps).toEqual([]);
  expect(problems).toContainEqual(expect.objectContaining({ code: 'no-overlap', devices: ['unit-2'] }));
});

test('a bright room is a warning, and a lens cap a failure that spares the sensor', async () => {
  expect(await problemsAfter((installation) => Object.assign(installation, { ambient: 4 }))).toMatchObject([
    { code: 'too-much-light', severity: 'warn' },
  ]);
  expect(await problemsAfter((_, unit) => Object.assign(unit.projector, { brightness: [0, 0, 0] }))).toMatchObject([
    { code: 'projector-unseen', severity: 'fail' },
  ]);
});

test('a sensor that looks to the right of its picture is told that the picture is at its left', async () => {
  const [cos, sin] = [Math.cos(0.95), Math.sin(0.95)];
  const problems = await problemsAfter((_, { sensor }) => {
    for (const optics of [sensor.depth, sensor.color]) {
      const { forward, right } = optics.stance;
      optics.stance = {
        ...optics.stance,
        forward: plus(times(forward, cos), right, sin),
        right: plus(times(right, cos), forward, -sin),
      };
    }
  });
  expect(problems).toMatchObject([{ code: 'off-centre', message: expect.stringContaining('at the left') }]);
});
