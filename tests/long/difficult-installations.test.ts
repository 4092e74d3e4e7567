import { expect, test } from 'vitest';
import { leaveOut } from '../../calibration/leave-out.js';
import { solveRig } from '../../calibration/solve-rig.js';
import { radians } from '../../shared/math/scalar.js';
import { median } from '../../shared/math/statistics.js';
import { install } from '../../simulator/installation.js';
import { box, MATERIALS } from '../../simulator/scene/furniture.js';
import { rectangularRoom } from '../../simulator/scene/rooms.js';
import { lightErrors } from '../harness/against-truth.js';
import { reaim } from '../harness/random-installation.js';
import { isFalsePass, isReportedTruly, runTrial } from '../harness/verdict-trial.js';
import { calibrate, changed } from '../support/calibrating.js';

test('the unit with no overlap is named, in any order, and the rest solve without it', async () => {
  const installation = changed((unit) => reaim(unit, radians(-150), radians(30)), { units: 3 });
  const { devices, views, found } = await calibrate(installation);
  expect(found).toEqual(['no-overlap unit-3']);
  const reversed = await solveRig(
    { sensors: devices.sensors.toReversed(), projectors: devices.projectors.toReversed() },
    views.toReversed(),
  );
  expect(reversed.report.problems[0].devices).toEqual(['unit-3']);
  expect((await solveRig(leaveOut(devices, ['unit-3']), views)).report.verdict).toBe('pass');
  expect(() => leaveOut(devices, ['unit-9'])).toThrow(/no device "unit-9"/);
});

test('a flat overlap of a tenth of the picture is enough', async () => {
  const boxes = [-2.9, 2.9].map((x) => box([x, 0, -1.3], [0.8, 0.9, 0.6], MATERIALS.paintedWood));
  const mounts = [-2.25, 2.25].map((x) => ({ position: [x, 2.4, 1], yaw: 0, pitch: 0 }));
  const installation = install({
    units: 2,
    errors: 'nominal',
    room: { ...rectangularRoom('gallery', 12, 4, 3, boxes), mounts },
  });
  const { rig, report } = await calibrate(installation);
  expect(report.verdict).toBe('pass');
  // Each of the two pictures has about 900 patches.
  expect(report.links[0].inliers).toBeLessThan(0.11 * 2 * 900);
  expect(median(lightErrors(installation, rig).absolute)).toBeLessThan(5);
});

test.each([14, 15])('random installation %i gets an honest verdict', async (seed) => {
  const outcome = await runTrial(seed);
  expect([isFalsePass(outcome), outcome.isSound && outcome.verdict === 'fail', isReportedTruly(outcome)]).toEqual([
    false,
    false,
    true,
  ]);
});
