import { expect, test } from 'vitest';
import { thinDepth } from '../../../client/node/capture/glance.js';
import { SensorHead } from '../../../simulator/devices/sensor-head.js';
import { install } from '../../../simulator/installation.js';
import { box, MATERIALS } from '../../../simulator/scene/furniture.js';
import { World } from '../../../simulator/world/world.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import { scanOffline } from '../../../tests/harness/simulated-capture.js';
import { withTableMoved } from '../../../tests/support/installations.js';
import { buildRoom } from '../../reconstruction/build-room.js';
import { RigWatch } from './rig-watch.js';

const installation = install({ units: 1 });
const rig = trueRig(installation);
const [{ name, model }] = rig.sensors;
const { mesh } = await buildRoom(rig, new Map([[name, (await scanOffline(installation, 0)).scan]]));

/** The alerts after a glance at each of these rooms, two seconds apart. */
async function alertsAfter(rooms, heads = []) {
  let now = 0;
  const watch = new RigWatch(rig, { mesh }, { now: () => now }, () => heads);
  const sensors = new Map([...new Set(rooms)].map((room) => [room, new SensorHead(room, 0)]));
  for (const room of rooms) {
    const { depthMm } = sensors.get(room).frame(new World(room), now, ['depth']);
    const call = async (what, input) => (what === 'glance' ? thinDepth(depthMm, model.depthLens, input.stride) : []);
    await watch.check({ name, call });
    now += 2;
  }
  return watch.alerts.map(({ code }) => code);
}

const lasting = (room) => Array(6).fill(room);

test('a table that has moved and stays there is noticed, and the room as it was is not', async () => {
  const moved = withTableMoved(installation, [0.7, -0.9]);
  expect(await alertsAfter(lasting(installation))).toEqual([]);
  expect(await alertsAfter(lasting(moved))).toEqual(['furniture-moved']);
  expect(await alertsAfter([moved, moved, moved, installation, moved, moved])).toEqual([]);
  expect(await alertsAfter([...lasting(moved), installation])).toEqual([]);
});

test('a player who stands still is neither furniture nor a bump', async () => {
  const occupied = structuredClone(installation);
  occupied.room.solids.push(box([0, 0, -0.6], [0.5, 1.7, 0.3], MATERIALS.linen));
  expect(await alertsAfter(lasting(occupied), [[0, 1.6, -0.6]])).toEqual([]);
  expect(await alertsAfter(lasting(occupied))).toEqual(['furniture-moved']);
});
