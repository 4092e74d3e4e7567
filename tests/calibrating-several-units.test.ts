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
import { median, quantile } from '../shared/math/statistics.js';
import { distance } from '../shared/math/vec3.js';
import { NO_DEPTH_BIAS } from '../shared/rig/rig.js';
import { install } from '../simulator/installation.js';
import { lightErrors } from './harness/against-truth.js';
import { captureOffline } from './harness/simulated-capture.js';
import { calibrate, trueMedianMm } from './support/calibrating.js';

describe('several units', () => {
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
