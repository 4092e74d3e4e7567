import { describe, expect, test } from 'vitest';
import { solveRig } from '../calibration/solve-rig.js';
import { seededRandom } from '../shared/math/random.js';
import { install } from '../simulator/installation.js';
import { trueRig } from './harness/against-truth.js';
import { FAULTS, facingAWall } from './harness/random-installation.js';
import { calibrate, changed, misplacedM, trueMedianMm } from './support/calibrating.js';

describe('flat scenes', () => {
  test('a bare wall is refused with what to put in the beam, and solves once the lens is known', async () => {
    const installation = facingAWall(0, { errors: 'nominal' });
    const { report, found, devices, views } = await calibrate(installation);
    expect([report.verdict, found, report.problems[0].remedy]).toEqual([
      'fail',
      ['flat-scene unit-1'],
      expect.stringMatching(/chair/),
    ]);
    const again = await solveRig(devices, views, {
      knownLenses: new Map([['unit-1', trueRig(installation).projectors[0].lens]]),
    });
    expect(again.report.problems.map(({ code }) => code)).toEqual(['lens-assumed', 'edges-uncertain']);
    expect(misplacedM(installation, again.rig)).toBeLessThan(0.02);
  });

  test.each([0.02, 0.1, 0.5])(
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

  let sound = null;
  test.each([
    [0.4, 'warn'],
    [0.55, 'warn'],
    [0.9, 'fail'],
  ])('with a share of %f of wrong codes, the verdict is %s', async (share, verdict) => {
    const installation = install({ sensor: 'kinect-v1', units: 1 });
    sound ??= await calibrate(installation);
    const { devices, views } = structuredClone(sound);
    const random = seededRandom(1);
    for (const i of views[0].sources.keys())
      if (random() < share) views[0].pixels.set([1279 * random(), 719 * random()], 2 * i);
    const { rig, report } = await solveRig(devices, views);
    expect(report.verdict).toBe(verdict);
    if (!rig) return;
    expect(trueMedianMm(installation, rig)).toBeLessThan(trueMedianMm(installation, sound.rig) + 0.5);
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
