import { expect, test } from 'vitest';
import { solveRig } from '../../calibration/solve-rig.js';
import { seededRandom } from '../../shared/math/random.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { rotate } from '../../shared/math/rotation.js';
import { lerp, pointAt, UP } from '../../shared/math/vec3.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../harness/against-truth.js';
import { facingAWall } from '../harness/random-installation.js';
import { captureOffline } from '../harness/simulated-capture.js';
import { trueMedianMm } from '../support/calibrating.js';

/** A view in which a share of the readings come from the picture's reflection in a glossy floor. */
function withGlossyFloor(view, installation, share) {
  const { worldFromSensor } = trueRig(installation).sensors.find(({ name }) => name === view.sensor);
  const [eye, sensorFromWorld, random] = [worldFromSensor.translation, invert(worldFromSensor), seededRandom(1)];
  const [points, normals] = [view.points.slice(), view.normals.slice()];
  for (const i of view.sources.keys()) {
    const [x, y, z] = transform(worldFromSensor, pointAt(points, i));
    if (y < 0.02 || random() > share) continue;
    points.set(transform(sensorFromWorld, lerp(eye, [x, -y, z], eye[1] / (eye[1] + y))), 3 * i);
    normals.set(rotate(sensorFromWorld.rotation, UP), 3 * i);
  }
  return { ...view, points, normals };
}

test.each([
  ['two units with a small overlap', () => install({ sensor: 'kinect-v1', units: 2, room: 'bedroom' })],
  ['a wall with little relief', () => facingAWall(0.1, { errors: 'nominal' })],
])('a glossy floor costs only a warning: %s', async (_, installed) => {
  const installation = installed();
  const { devices, views } = await captureOffline(installation);
  const { rig, report } = await solveRig(
    devices,
    views.map((view) => withGlossyFloor(view, installation, 0.4)),
  );
  const clean = await solveRig(devices, views);
  const [before, after] = [clean.report, report].map(({ problems }) => problems.map(({ code }) => code));
  expect(new Set(after)).toEqual(new Set([...before, 'many-outliers']));
  expect(trueMedianMm(installation, rig)).toBeLessThan(trueMedianMm(installation, clean.rig) + 0.3);
  expect(rig.projectors[0].lens.fx / trueRig(installation).projectors[0].lens.fx).toBeCloseTo(1, 2);
});

test('a bare wall and its reflection do not pass for a scene with depth', async () => {
  const installation = facingAWall(0);
  const { devices, views } = await captureOffline(installation);
  const { report } = await solveRig(devices, [withGlossyFloor(views[0], installation, 0.3)]);
  expect(report.problems).toMatchObject([{ code: 'flat-scene', severity: 'fail' }]);
});
