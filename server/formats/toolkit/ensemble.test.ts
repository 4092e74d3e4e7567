import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project, unproject } from '../../../shared/geometry/lens.js';
import { invert, transform } from '../../../shared/math/rigid.js';
import { scale } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';
import { expectNear, SEEDED } from '../../../tests/support/arbitraries.js';
import { Ensemble } from './read-ensemble.js';
import { writeEnsemble } from './write-ensemble.js';

const RIG = trueRig(install({ units: 2 }));
const XML = writeEnsemble(RIG);
const read = (xml) => new Ensemble(xml, 'rig.xml').rig();

/** Where each projector lights what some of each sensor's pixels see. */
function projections({ sensors, projectors }) {
  return sensors.flatMap(({ model, worldFromSensor }) =>
    [
      [100, 100],
      [256, 212],
      [400, 300],
    ].flatMap((pixel) => {
      const point = transform(worldFromSensor, scale(unproject(model.depthLens, ...pixel), 3));
      return projectors.flatMap(
        ({ lens, worldFromProjector }) => project(lens, transform(invert(worldFromProjector), point)) ?? [],
      );
    }),
  );
}

test('a rig survives export and import', () => {
  expectNear(projections(read(XML)), projections(RIG), 1e-6);
});

test('a rational lens is exported as the nearest one of two terms', () => {
  const [sensor] = RIG.sensors;
  const depthLens = {
    ...sensor.model.depthLens,
    fx: 400,
    fy: 400,
    k1: 3,
    k2: 2.3,
    k3: 0.13,
    k4: 3.3,
    k5: 3.3,
    k6: 0.66,
  };
  const [{ model }] = read(
    writeEnsemble({ ...RIG, sensors: [{ ...sensor, model: { ...sensor.model, depthLens } }] }),
  ).sensors;
  for (const u of [20, 150, 300, 490]) expectNear(project(model.depthLens, unproject(depthLens, u, 100)), [u, 100], 1);
});

test.each(['007', 'Küche & <Flur>', '投影 🎯'])('the name %s stays text, in an ASCII file', (name) => {
  const xml = writeEnsemble({ ...RIG, projectors: [{ ...RIG.projectors[0], name }] });
  expect(xml.slice(1)).toMatch(/^[ -~\r\n]*$/);
  expect(read(xml).projectors[0].name).toBe(name);
});

test.each([
  ['a decimal comma', XML.replace('0.055', '0,055'), /camera "unit-1" has "0,055".*decimal point/],
  ['NaN', XML.replace('0.055', 'NaN'), /"NaN".*failed solve/],
  [
    'a negative focal length',
    XML.replace(`>${RIG.projectors[1].lens.fx}<`, '>-900<'),
    /projector "unit-2" has a focal length of -900/,
  ],
  ['a scaled pose', XML.replace(`>${-RIG.projectors[0].worldFromProjector.rotation[0]}<`, '>3<'), /scaled or mirrored/],
  ['a name used twice', XML.replaceAll('unit-2', 'unit-1'), /two cameras named/],
  ['a cut', XML.slice(0, 3000), /cut off/],
  ['another root', '<scene/>', /not a RoomAlive Toolkit file/],
])('a file with %s is refused with the reason', (_, xml, reason) => {
  expect(() => read(xml)).toThrow(reason);
});

test('damage anywhere gives a rig or an error that names the file', () => {
  fc.assert(
    fc.property(fc.nat(XML.length), fc.nat(40), fc.string({ maxLength: 6 }), (at, cut, inserted) => {
      try {
        expect(projections(read(XML.slice(0, at) + inserted + XML.slice(at + cut)))).toBeInstanceOf(Array);
      } catch (error) {
        expect([error.name, error.message.slice(0, 7)]).toEqual(['InputError', 'rig.xml']);
      }
    }),
    SEEDED,
  );
});

describe.skipIf(!hasRecordedData)('real files', () => {
  const open = (name) => Ensemble.read(recorded(`toolkit-xml/${name}.xml`));

  test('a depth pixel lands where the Toolkit’s conventions put it', async () => {
    const {
      sensors: [{ model, worldFromSensor }],
      projectors: [{ lens, worldFromProjector }],
    } = (await open('one-unit')).rig();
    const point = transform(worldFromSensor, scale(unproject(model.depthLens, 511 - 380, 180), 1.5));
    expectNear(point, [0.50793, 0.08879, 1.5], 1e-5);
    expectNear(project(lens, transform(invert(worldFromProjector), point)), [257.71, 210.79], 0.01);
  });

  test.each(['one-unit', 'three-units', 'older-dialect'])(
    '%s projects within 0.01 px after import and export',
    async (name) => {
      const rig = (await open(name)).rig();
      expectNear(projections(read(writeEnsemble(rig))), projections(rig), 0.01);
    },
  );

  test.each(['saved-before-acquire', 'older-dialect-unsolved'])('%s is refused', async (name) => {
    await expect(open(name).then((file) => file.rig())).rejects.toThrow(/saved before Acquire/);
  });
});
