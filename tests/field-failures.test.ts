import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { where } from '../calibration/correspondences.js';
import { leaveOut } from '../calibration/leave-out.js';
import { PROBLEM_CODES } from '../calibration/quality/problems.js';
import { reportPage } from '../calibration/quality/report-page.js';
import { solveRig } from '../calibration/solve-rig.js';
import { withoutDepthBias } from '../calibration/without-depth-bias.js';
import { lightErrors, realFromWorld, trueRig } from '../scripts/bench/support/against-truth.js';
import { FAULTS, facingAWall, reaim } from '../scripts/bench/support/random-installation.js';
import { captureOffline } from '../scripts/bench/support/simulated-capture.js';
import { isFalsePass, isReportedTruly, runTrial } from '../scripts/bench/support/verdict-trial.js';
import { buildRoom } from '../server/scene/build-room.js';
import { placeInWorld } from '../server/scene/world-frame.js';
import { seededRandom } from '../shared/math/random.js';
import { transform } from '../shared/math/rigid.js';
import { median, quantile, radians } from '../shared/math/statistics.js';
import { distance } from '../shared/math/vec3.js';
import { NO_DEPTH_BIAS } from '../shared/rig/rig.js';
import { install } from '../simulator/installation.js';
import { box, MATERIALS } from '../simulator/scene/furniture.js';
import { rectangularRoom } from '../simulator/scene/rooms.js';

async function calibrate(installation, options = {}) {
  const capture = await captureOffline(installation);
  const { rig, report } = await solveRig(capture.devices, capture.views, options);
  return { ...capture, rig, report, found: report.problems.map(({ code, devices }) => [code, ...devices].join(' ')) };
}

function changed(change, options = {}) {
  const installation = install({ sensor: 'kinect-v1', units: 1, ...options });
  change(installation.units.at(-1), installation);
  return installation;
}

const trueMedianMm = (installation, rig) => median(lightErrors(installation, rig).asSensed.flat());
const misplacedM = (installation, rig) =>
  distance(
    transform(realFromWorld(installation, rig), rig.projectors[0].worldFromProjector.translation),
    installation.units[0].projector.optics.stance.origin,
  );

describe('flat scenes', () => {
  test('a bare wall is refused with what to put in the beam, and solves once the lens is known', async () => {
    const installation = facingAWall(0);
    const { report, found, devices, views } = await calibrate(installation);
    expect([report.verdict, found, report.problems[0].remedy]).toEqual([
      'fail',
      ['flat-scene unit-1'],
      expect.stringMatching(/chair/),
    ]);
    const again = await solveRig(devices, views, {
      knownLenses: new Map([['unit-1', trueRig(installation).projectors[0].lens]]),
    });
    expect(again.report.problems.map(({ code }) => code)).toEqual(['lens-assumed']);
    expect(misplacedM(installation, again.rig)).toBeLessThan(0.02);
  });

  test.each([0.02, 0.05, 0.1, 0.25, 0.5])(
    'with %f m of relief, the projector is in its place or the result is flagged',
    async (relief) => {
      const installation = facingAWall(relief);
      const { rig, report } = await calibrate(installation);
      if (report.verdict === 'pass') expect(misplacedM(installation, rig)).toBeLessThan(0.04);
      else expect(relief).toBeLessThan(0.5);
    },
  );
});

describe('faults of one device', () => {
  test.each([
    ['rear projection', 'mirrored unit-1'],
    ['mirrored sensor', 'mirrored unit-1'],
    ['mirrored colour', /^(mirrored|no-fit) unit-1/],
    ['lens cap', 'projector-unseen unit-1'],
  ])('%s fails and is named', async (fault, named) => {
    const { rig, found } = await calibrate(changed((unit, installation) => FAULTS[fault](unit, installation, 1)));
    expect([rig, found]).toEqual([null, [expect.stringMatching(named)]]);
  });

  test.each([
    ['bright room', 0.2, []],
    ['out of focus', 0.5, []],
    ['stretched signal', 0.2, ['stretched unit-1']],
  ])('%s still solves', async (fault, share, problems) => {
    const installation = changed((unit, whole) => FAULTS[fault](unit, whole, share));
    const { rig, found } = await calibrate(installation);
    expect(found).toEqual(problems);
    expect(trueMedianMm(installation, rig)).toBeLessThan(2);
  });

  test.each([1, 3, 40])(
    'a picture in a tenth of the frame, exposed %i times, is decoded or called blown out',
    async (exposure) => {
      const installation = changed(({ projector, sensor }) => {
        Object.assign(projector.optics, { focalX: 2600, focalY: 2600, centreY: -900 });
        sensor.exposure = exposure;
      });
      const { rig, found } = await calibrate(installation);
      if (exposure < 40) expect(trueMedianMm(installation, rig)).toBeLessThan(2);
      else expect(found).toEqual(['overexposed unit-1']);
    },
  );

  test.each([
    [0.4, 'warn'],
    [0.55, 'warn'],
    [0.9, 'fail'],
  ])('with a share of %f of wrong codes, the verdict is %s', async (share, verdict) => {
    const installation = install({ sensor: 'kinect-v1', units: 1 });
    const { devices, views } = await captureOffline(installation);
    const random = seededRandom(1);
    for (const i of views[0].sources.keys())
      if (random() < share) views[0].pixels.set([1279 * random(), 719 * random()], 2 * i);
    const { rig, report } = await solveRig(devices, views);
    expect(report.verdict).toBe(verdict);
    if (rig) expect(trueMedianMm(installation, rig)).toBeLessThan(1);
  });

  test('distortion beyond the model shows in the held-out error of its part of the picture', async () => {
    const installation = changed(({ projector }) => Object.assign(projector.optics, { radial: [0.25, -0.5, 0.28] }), {
      sensor: 'kinect-v2',
    });
    const { report, found } = await calibrate(installation);
    const [{ errorMapMm, medianMm }] = report.projectors;
    expect(Math.max(...errorMapMm.flat())).toBeGreaterThan(3 * medianMm);
    expect(found).toContainEqual(expect.stringMatching(/^(uneven|high)-error unit-1/));
  });

  test('distortion is used where the lens has it, and left out where it has none', async () => {
    const [bent, straight] = await Promise.all(
      [0.03, 0].map((k1) =>
        calibrate(changed(({ projector }) => Object.assign(projector.optics, { radial: [k1, 0, 0] }))),
      ),
    );
    expect(bent.rig.projectors[0].lens.k1).toBeCloseTo(0.03, 2);
    expect(straight.rig.projectors[0].lens).toMatchObject({ k1: 0, k2: 0 });
  });
});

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
    const installation = install({ units: 2, room: { ...rectangularRoom('gallery', 12, 4, 3, boxes), mounts } });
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

    test('depth bias is taken out, so light lands within a millimetre and projectors agree', () => {
      const { asSensed, doubleImage } = lightErrors(installation, rig);
      expect(report.verdict).toBe('pass');
      expect(median(asSensed.flat())).toBeLessThan(1);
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

    test('for a format without depth bias, poses and lenses take up most of it', async () => {
      const placed = placeInWorld(rig, scans, null);
      const dropped = { ...placed, sensors: placed.sensors.map((sensor) => ({ ...sensor, depthBias: NO_DEPTH_BIAS })) };
      const refitted = withoutDepthBias(placed, (await buildRoom(placed, scans)).mesh);
      expect(trueMedianMm(installation, refitted)).toBeLessThan(0.7 * trueMedianMm(installation, dropped));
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

test.each([3, 4, 5, 29])('random installation %i gets an honest verdict', async (seed) => {
  const outcome = await runTrial(seed);
  expect([isFalsePass(outcome), outcome.isSound && outcome.verdict === 'fail', isReportedTruly(outcome)]).toEqual([
    false,
    false,
    true,
  ]);
});

test('the manual explains every problem code', () => {
  const manual = readFileSync(new URL('../docs/calibration.md', import.meta.url), 'utf8');
  expect(PROBLEM_CODES.filter((code) => !manual.includes(`| \`${code}\``))).toEqual([]);
});
