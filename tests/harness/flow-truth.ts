import { Background } from '../../client/node/perception/background.js';
import { emptyRoomOf } from '../../client/node/perception/empty-room.js';
import { DepthFlow } from '../../client/node/perception/flow.js';
import { Foreground } from '../../client/node/perception/foreground.js';
import { SensorView } from '../../client/node/perception/sensor-view.js';
import { project } from '../../shared/geometry/lens.js';
import { pick, seededRandom } from '../../shared/math/random.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { clamp } from '../../shared/math/scalar.js';
import { maxBy } from '../../shared/math/statistics.js';
import {
  add,
  addScaled,
  cross,
  dot,
  lerp,
  normalize,
  scale,
  subtract,
  type Vec2,
  type Vec3,
} from '../../shared/math/vec3.js';
import { DepthCamera } from '../../simulator/optics/depth-camera.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { Person } from '../../simulator/people/person.js';
import { type Body, gapToCapsule } from '../../simulator/scene/body.js';
import { trueRig } from './against-truth.js';

export interface FlowPair {
  frames: [Uint16Array, Uint16Array];
  /** What our flow took. */
  ms: number;
  /** Flow in pixels, at pixels of the first frame that show a body. */
  samples: { pixel: number; truth: Vec2; found: Vec2 }[];
}

const FRAME_SECONDS = 1 / 30;
const SECONDS_BETWEEN_PAIRS = 0.37;

/** Pairs of consecutive frames from the first unit while two people walk and shoot, with our flow and the true one. */
export function flowPairs(installation: Installation, count: number, seed = 1): FlowPair[] {
  const [sensor] = trueRig(installation).sensors;
  const sensorFromWorld = invert(sensor.worldFromSensor);
  const camera = new DepthCamera(installation.units[0].sensor, installation.room.solids);
  const view = new SensorView(sensor);
  const background = new Background(view, emptyRoomOf(Array.from({ length: 16 }, () => camera.depthMm())));
  const [foreground, flow] = [new Foreground(view), new DepthFlow(view)];
  const random = seededRandom(seed);
  const people = [-1, 1].map((side) => new Person(installation, [0.8 * side, 0, -0.5]));
  return Array.from({ length: count }, (_, pair): FlowPair => {
    const time = pair * SECONDS_BETWEEN_PAIRS;
    for (const person of people) {
      const point = pick(
        random,
        person.places.filter(([x, , z]) => Math.abs(x) < 1.4 && z < 0),
      );
      if (person.freeAt < time)
        person.act(random() < 0.7 ? { do: 'walk', point } : { do: 'shoot', point: [point[0], 1.2, -1.8] }, time - 0.1);
    }
    const [before, after] = [time, time + FRAME_SECONDS].map((at) => {
      const bodies = people.map((person) => person.stateAt(at).body);
      camera.see(bodies);
      const image = camera.depthMm();
      foreground.find(image, at, background);
      const start = performance.now();
      flow.advance(foreground);
      return { bodies, image, cells: foreground.cells, ms: performance.now() - start };
    });
    const samples = before.cells.flatMap((cell) => {
      const pixel = view.pixelOf(cell);
      const point = view.pointAt(pixel, before.image[pixel]);
      const moved = carried(point, before.bodies, after.bodies);
      const [from, to] = [point, moved].map((each) => each && project(view.lens, transform(sensorFromWorld, each)));
      if (!from || !to) return [];
      const [across, down] = flow.at(cell % view.columns, Math.floor(cell / view.columns));
      return [
        {
          pixel,
          truth: [to[0] - from[0], to[1] - from[1]] as Vec2,
          found: [across * view.stride, down * view.stride] as Vec2,
        },
      ];
    });
    return { frames: [before.image, after.image], ms: after.ms, samples };
  });
}

/** Where a point goes with the capsule that it lies on, which turns by the shortest way. Null off every body. */
function carried(point: Vec3, before: Body[], after: Body[]): Vec3 | null {
  const [earlier, later] = [before, after].map((bodies) => bodies.flatMap(({ capsules }) => capsules));
  const index = maxBy(earlier.keys(), (k) => -Math.abs(gapToCapsule(earlier[k], point))) ?? 0;
  const [a, b] = [earlier[index], later[index]];
  if (Math.abs(gapToCapsule(a, point)) > 0.02) return null;
  const axis = subtract(a.to, a.from);
  const share = clamp(dot(subtract(point, a.from), axis) / dot(axis, axis), 0, 1);
  const offset = subtract(point, lerp(a.from, a.to, share));
  const [from, to] = [normalize(axis), normalize(subtract(b.to, b.from))];
  const turn = cross(from, to);
  const turned = addScaled(
    add(scale(offset, dot(from, to)), cross(turn, offset)),
    turn,
    dot(turn, offset) / (1 + dot(from, to)),
  );
  return add(lerp(b.from, b.to, share), turned);
}
