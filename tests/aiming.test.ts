import { expect, test } from 'vitest';
import { judgeAim } from '../calibration/aiming/judge-aim.js';
import { grayCodePattern } from '../calibration/graycode/patterns.js';
import { scanOffline } from '../scripts/bench/support/simulated-capture.js';
import { SensorHead } from '../simulator/devices/sensor-head.js';
import { install } from '../simulator/installation.js';
import { plus, times } from '../simulator/vectors.js';
import { World } from '../simulator/world/world.js';

const projector = { name: 'unit-1', unit: 'unit-1', width: 1280, height: 720 };

async function problemsAfter(change) {
  const installation = install({ sensor: 'kinect-v1', units: 1 });
  change(installation, installation.units[0]);
  const head = new SensorHead(installation, 0);
  const sensor = await scanOffline(installation, 0, true, head);
  const world = new World(installation);
  const frames = [8, 9, 30, 31].map((index, time) => {
    world.apply({ type: 'pattern', time, unit: 0, pattern: grayCodePattern(projector, index) });
    return head.frame(world, time + 0.9, ['luma']).luma;
  });
  const glimpses = [{ sensor: 'unit-1', projector: 'unit-1', frames }];
  return judgeAim({ sensors: [sensor], projectors: [projector] }, glimpses).report.problems;
}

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
