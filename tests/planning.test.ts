import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { demoRoom } from '../scripts/demo-room.js';
import { Ensemble } from '../server/formats/toolkit/read-ensemble.js';
import { Site } from '../server/site/site.js';
import { SiteModel } from '../server/site/site-model.js';
import { invert, transform } from '../shared/math/rigid.js';
import { length } from '../shared/math/vec3.js';
import { rigOf } from '../shared/planning/planned-rig.js';
import { planRequestSchema } from '../shared/planning/request.js';
import { sampleRoom } from '../shared/room/samples.js';
import { virtualRig } from '../shared/room/virtual-rig.js';
import { againstTheDemo } from './harness/plan-trial.js';
import { roomlight, scratchFolders } from './support/cli.js';

const folder = scratchFolders();

test('six Kinect v2 units make a hall’s floor playable, as its exported rig shows', async () => {
  const [site, files] = [folder(), folder()];
  const [plan, xml, sheet] = ['hall.geojson', 'rig.xml', 'sheet.html'].map((name) => join(files, name));
  writeFileSync(plan, '{"type":"Polygon","coordinates":[[[0,0],[10,0],[10,7],[0,7],[0,0]]]}');
  await roomlight('import', plan, '--height', '3.2', '--site', site);
  const flags = ['--units', '6', '--sensor', 'kinect-v2', '--projector', '1920x1080:0.5:3000', '--sheet', sheet];
  const { units, coverage } = JSON.parse(
    (await roomlight('plan', '--site', site, ...flags, '--save', '--json')).stdout,
  );
  expect(units).toHaveLength(6);
  expect(readFileSync(sheet, 'utf8')).toContain(`${units[5].hanging.tapes[0].metres.toFixed(2)} m from wall-`);

  await roomlight('export', '--site', site, '--format', 'toolkit', '--out', xml);
  const { sensors, projectors } = (await Ensemble.read(xml)).rig();
  const isInView = (pose, point, halfAcross, halfDown, range) => {
    const [x, y, z] = transform(invert(pose), point);
    return Math.abs(x) < halfAcross * z && Math.abs(y) < halfDown * z && length([x, y, z]) < range;
  };
  const floor = Array.from({ length: 7000 }, (_, i) => [(i % 100) / 10 + 0.05, 0, -Math.floor(i / 100) / 10 - 0.05]);
  const playable = floor.filter(
    (point) =>
      projectors.some(({ worldFromProjector }) => isInView(worldFromProjector, point, 1, 9 / 16, 99)) &&
      sensors.some(({ worldFromSensor }) => isInView(worldFromSensor, point, 0.7, 0.577, 4.5)),
  );
  expect(playable.length / floor.length).toBeGreaterThan(0.9);
  expect(coverage.floor.playable).toBeCloseTo(playable.length / floor.length, 1.7);
});

test('a plan beats the demo’s mounting, and dazzles less', () => {
  const { planned, demo } = againstTheDemo('living-room', 3);
  for (const share of ['floor', 'wall']) expect(planned[share]).toBeGreaterThan(demo[share]);
  expect(planned.dazzled).toBeLessThan(demo.dazzled);
});

test('a plan never replaces a calibrated rig', async () => {
  const site = new Site(folder());
  const room = sampleRoom('bare-box');
  await site.save({ room, rig: virtualRig(room) });
  const before = readFileSync(site.path('rig.json'), 'utf8');
  expect(await roomlight('plan', '--site', site.folder, '--save')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('never replaces'),
  });
  expect(readFileSync(site.path('rig.json'), 'utf8')).toBe(before);
});

test('a saved plan of eight units is no calibration, plays in the demo, and goes with its room', async () => {
  const site = new Site(folder());
  const poses = Array.from({ length: 8 }, (_, i) => ({ position: [i - 3.5, 3, 0], yaw: 0, pitch: 1, sensorPitch: 1 }));
  const rig = rigOf({ request: planRequestSchema.parse({ sensor: 'femto' }), poses });
  await site.save({ room: sampleRoom('pillared-hall'), rig });
  const demo = await demoRoom({ site: site.folder, seed: 1 });
  expect(demo.site).toBeUndefined();
  expect(demo.installation.units.map(({ sensor }) => sensor.kind)).toEqual(Array(8).fill('femto'));
  await expect(demoRoom({ site: site.folder, room: 'bedroom', seed: 1 })).rejects.toThrow(/holds a plan/);

  await SiteModel.edit(site.folder, async (model) => {
    expect([model.rig, model.remembered.rig, model.plannedRig.projectors.length]).toEqual([null, null, 8]);
    await model.importRoom(sampleRoom('bare-box'));
    expect([model.plannedRig, await site.readRig()]).toEqual([null, null]);
    await model.rollBack(1);
    expect([model.rig, model.plannedRig.projectors.length]).toEqual([null, 8]);
  });
  expect(await site.knownLenses()).toEqual(new Map());
});
