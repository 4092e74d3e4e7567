import { beforeAll, describe, expect, test } from 'vitest';
import { where } from '../calibration/correspondences.js';
import { estimateRig } from '../calibration/first-estimate.js';
import { leaveOut } from '../calibration/leave-out.js';
import { reportPage } from '../calibration/quality/report-page.js';
import { solveRig } from '../calibration/solve-rig.js';
import { LOCAL_STAGES } from '../calibration/stages.js';
import { withoutDepthBias } from '../calibration/without-depth-bias.js';
import { buildRoom } from '../server/reconstruction/build-room.js';
import { placeInWorld } from '../server/reconstruction/world-frame.js';
import { radians } from '../shared/math/scalar.js';
import { median, quantile } from '../shared/math/statistics.js';
import { distance } from '../shared/math/vec3.js';
import { NO_DEPTH_BIAS } from '../shared/rig/rig.js';
import { install } from '../simulator/installation.js';
import { box, MATERIALS } from '../simulator/scene/furniture.js';
import { rectangularRoom } from '../simulator/scene/rooms.js';
import { lightErrors } from './harness/against-truth.js';
import { reaim } from './harness/random-installation.js';
import { captureOffline } from './harness/simulated-capture.js';
import { isFalsePass, isReportedTruly, runTrial } from './harness/verdict-trial.js';
import { calibrate, changed, trueMedianMm } from './support/calibrating.js';

describe('several units', () => {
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

  test('a weak overlap names its pair', async () => {
    const { devices, views } = await captureOffline(install({ sensor: 'kinect-v1', units: 2 }));
    const sliver = (view) => ({
      ...view,
      ...where(
        view,
        (i) => view.pixels[2 * i] > 70 && view.pixels[2 * i] < 330 && Math.abs(view.pixels[2 * i + 1] - 60) < 60,
      ),
    });
    const few = views.flatMap((view) =>
      view.sensor === view.projector ? [view] : view.projector === 'unit-1' ? [sliver(view)] : [],
    );
    const { report } = await solveRig(devices, few);
    expect(report.problems).toContainEqual(
      expect.objectContaining({ code: 'weak-overlap', devices: ['unit-1', 'unit-2'] }),
    );
  });

  describe('with field errors', () => {
    const installation = install({ sensor: 'kinect-v1', units: 3, errors: 'field', seed: 2 });
    let [devices, views, rig, report, scans] = [];

    beforeAll(async () => {
      ({ devices, views, rig, report } = await calibrate(installation));
      scans = new Map(devices.sensors.map(({ name, scan }) => [name, scan]));
    });

    test('depth bias is taken out, so light lands within two millimetres and projectors agree', () => {
      const { asSensed, doubleImage } = lightErrors(installation, rig);
      expect(report.verdict).toBe('pass');
      expect(median(asSensed.flat())).toBeLessThan(2);
      expect(quantile(doubleImage, 0.95)).toBeLessThan(3);
    });

    test('the order of the devices changes nothing', async () => {
      const shuffled = await solveRig(
        { sensors: devices.sensors.toReversed(), projectors: devices.projectors.toReversed() },
        views.toReversed(),
      );
      expect(shuffled.report).toEqual(report);
      expect(shuffled.rig.projectors.toReversed()).toEqual(rig.projectors);
    });

    test('sensors and projectors need not be paired', async () => {
      for (const absent of ['sensor:unit-2', 'projector:unit-3']) {
        const unpaired = await solveRig(leaveOut(devices, [absent]), views);
        expect(trueMedianMm(installation, unpaired.rig)).toBeLessThan(2);
      }
    });

    test('a projector whose largest view is nonsense is solved from another', async () => {
      const scrambled = (view) => ({ ...view, pixels: view.pixels.toReversed() });
      const isOwn = (view) => view.sensor === 'unit-2' && view.projector === 'unit-2';
      const estimate = await estimateRig({
        ...devices,
        views: views.map((view) => (isOwn(view) ? scrambled(view) : view)),
        stages: LOCAL_STAGES,
        knownLenses: new Map(),
        kept: { sensors: [], projectors: [] },
      });
      expect(estimate.lenses.get(devices.projectors[1]).fx / rig.projectors[1].lens.fx).toBeCloseTo(1, 1);
    });

    test('calibrating again keeps the world, whichever unit comes first', () => {
      const first = placeInWorld(rig, scans, null);
      const second = placeInWorld({ ...rig, sensors: rig.sensors.toReversed() }, scans, first);
      expect(
        distance(
          first.projectors[1].worldFromProjector.translation,
          second.projectors[1].worldFromProjector.translation,
        ),
      ).toBeLessThan(0.005);
    });

    test('for a format without depth bias, poses and lenses take up most of the double image', async () => {
      const placed = placeInWorld(rig, scans, null);
      const dropped = { ...placed, sensors: placed.sensors.map((sensor) => ({ ...sensor, depthBias: NO_DEPTH_BIAS })) };
      const refitted = withoutDepthBias(placed, (await buildRoom(placed, scans)).mesh);
      const doubleImageMm = (other) => median(lightErrors(installation, other).doubleImage);
      const addedMm = (other) => doubleImageMm(other) - doubleImageMm(placed);
      expect(addedMm(refitted)).toBeLessThan(0.5 * addedMm(dropped));
      expect(trueMedianMm(installation, refitted)).toBeLessThan(trueMedianMm(installation, dropped));
    });

    test('the report is one offline page, in which names stay text', () => {
      const hostile = JSON.parse(JSON.stringify(report).replaceAll('unit-1', '<img src=x>'));
      const page = reportPage(hostile, ['<img src=x>', 'unit-2', 'unit-3']);
      expect(page).not.toMatch(/<img|<script|<link|https?:/);
      expect(page.match(/class="map"/g)).toHaveLength(3);
      expect(page.match(/<line /g)).toHaveLength(report.links.length);
    });
  });
});

test.each([14, 15])('random installation %i gets an honest verdict', async (seed) => {
  const outcome = await runTrial(seed);
  expect([isFalsePass(outcome), outcome.isSound && outcome.verdict === 'fail', isReportedTruly(outcome)]).toEqual([
    false,
    false,
    true,
  ]);
});
