import { expect, test } from 'vitest';
import { detectBump, expectedDepth } from '../calibration/quality/detect-bump.js';
import { thinDepth } from '../client/node/capture/glance.js';
import { GLANCE_STRIDE, glanceLens } from '../server/jobs/watch/rig-watch.js';
import { buildRoom } from '../server/reconstruction/build-room.js';
import { DepthBuffer } from '../shared/geometry/depth-buffer.js';
import { fromRotationVector, rotate } from '../shared/math/rotation.js';
import { degrees, radians } from '../shared/math/scalar.js';
import { scale } from '../shared/math/vec3.js';
import { correctDepth } from '../shared/rig/rig.js';
import { SensorHead } from '../simulator/devices/sensor-head.js';
import { install } from '../simulator/installation.js';
import { World } from '../simulator/world/world.js';
import { trueRig } from './harness/against-truth.js';
import { scanOffline } from './harness/simulated-capture.js';

const installation = install({ units: 1 });
const rig = trueRig(installation);
const [{ name, model, depthBias, worldFromSensor }] = rig.sensors;
const room = await buildRoom(rig, new Map([[name, (await scanOffline(installation, 0)).scan]]));
const expected = expectedDepth(
  glanceLens(model.depthLens),
  new DepthBuffer(model.depthLens, worldFromSensor, room.mesh),
);

function bumpAfter(change) {
  const changed = structuredClone(installation);
  change(changed.units[0].sensor, changed.room);
  const { depthMm } = new SensorHead(changed, 0).frame(new World(changed), 0, ['depth']);
  return detectBump(
    expected,
    correctDepth(
      depthBias,
      Float32Array.from(thinDepth(depthMm, model.depthLens, GLANCE_STRIDE), (mm) => mm / 1000),
    ),
  );
}

const turn =
  (axis, angle) =>
  ({ depth: { stance } }) => {
    const rotation = fromRotationVector(scale(stance[axis], radians(angle)));
    for (const each of ['right', 'down', 'forward']) stance[each] = rotate(rotation, stance[each]);
  };

test.each(['right', 'down', 'forward'])('a degree about the sensor’s %s axis is a bump of a degree', (axis) => {
  expect(Math.abs(degrees(bumpAfter(turn(axis, 1)).angle) - 1)).toBeLessThan(0.2);
});

test('a sensor that was knocked right round is a bump too', () => {
  expect(bumpAfter(turn('down', 40))).not.toBeNull();
});

test.each([
  ['nothing', () => {}],
  ['10 mm of warm-up drift', (sensor) => Object.assign(sensor.bias, { offset: sensor.bias.offset + 0.01 })],
  [
    'all the furniture moved',
    (_, { solids }) => {
      for (const { role, centre } of solids) if (!['wall', 'floor', 'ceiling'].includes(role)) centre[2] += 0.15;
    },
  ],
])('%s is no bump', (_, change) => {
  expect(bumpAfter(change)).toBeNull();
});
