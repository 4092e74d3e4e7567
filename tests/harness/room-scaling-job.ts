// Builds one room and prints its cost. `pixels` raises the sensors' resolution; `area` enlarges the room with it.
import { buildRoom } from '../../server/reconstruction/build-room.js';
import { resizeLens } from '../../shared/geometry/lens.js';
import { scale } from '../../shared/math/vec3.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';
import { cpuTime } from './cpu-time.js';
import { memoryOf } from './memory.js';
import { renderScans } from './rendered-scans.js';

const SMALL_LENS = { width: 256, height: 212 };
const SMALL_ROOM_SCALE = 0.5;

const side = Math.sqrt(Number(process.argv[3]));
const size = process.argv[2] === 'area' ? SMALL_ROOM_SCALE * side : 1;
const room = sampleRoom('living-room');
const rig = virtualRig(room);
for (const sensor of rig.sensors) {
  const depthLens = resizeLens(
    sensor.model.depthLens,
    Math.round(side * SMALL_LENS.width),
    Math.round(side * SMALL_LENS.height),
  );
  sensor.model = { depthLens, color: null };
  sensor.worldFromSensor = { ...sensor.worldFromSensor, translation: scale(sensor.worldFromSensor.translation, size) };
}
const scans = renderScans(rig, { ...room.mesh, positions: room.mesh.positions.map((value) => size * value) });
await buildRoom(rig, scans);
const megabytes = memoryOf(process.pid).peakMegabytes;
console.log(JSON.stringify({ cpuMs: (await cpuTime(() => buildRoom(rig, scans), 1)).medianMs, megabytes }));
