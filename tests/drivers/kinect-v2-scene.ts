import { Person } from '../../simulator/people/person.js';
import { intoDevice, minus } from '../../simulator/vectors.js';

/** A sensor in the SDK's own terms: x left, y up, mirrored images, and a third radial term that our lenses lack. */
export const FACTORY = {
  depth: { width: 512, height: 424, f: 364.2, cx: 262.4, cy: 208.3, radial: [0.091, -0.271, 0.096], roll: 0, aside: 0 },
  color: {
    width: 1920,
    height: 1080,
    f: 1081,
    cx: 951,
    cy: 531,
    radial: [0.012, -0.004, 0],
    roll: 0.012,
    aside: 0.052,
  },
};

export function sdkPixel({ f, cx, cy, radial: [k1, k2, k3], roll, aside }, [px, py, z]) {
  const x = (px * Math.cos(roll) - py * Math.sin(roll) + aside) / z;
  const y = (px * Math.sin(roll) + py * Math.cos(roll)) / z;
  const r2 = x * x + y * y;
  const gain = f * (1 + r2 * (k1 + r2 * (k2 + r2 * k3)));
  return [cx + gain * x, cy - gain * y];
}

const halfTurn = ([x, y, z]) => [-x, -y, z];

/** What the package reports while the simulator's player walks to each of these places. */
export function bodyFrames(installation, choosePlaces, secondsApart, factory = FACTORY) {
  const { stance } = installation.units[0].sensor.depth;
  const [x, y, z] = halfTurn(intoDevice(stance, [0, 1, 0]));
  const floorClipPlane = { x, y, z, w: stance.origin[1] };
  const fields = (point) => {
    const [depth, color] = [factory.depth, factory.color].map((camera) => {
      const [u, v] = sdkPixel(camera, point);
      return [u / camera.width, v / camera.height];
    });
    return [...point, ...depth, ...color].map(Math.fround);
  };
  const NAMES = ['CameraX', 'CameraY', 'CameraZ', 'DepthX', 'DepthY', 'ColorX', 'ColorY'];
  const jointAt = (place, jointType) => {
    const point = halfTurn(intoDevice(stance, minus(place, stance.origin)));
    const own = fields(point);
    const below = fields([point[0], point[1] - place[1], point[2]]);
    const isInView = point[2] > 0.5 && Math.abs(point[0] / point[2]) < 0.7 && Math.abs(point[1] / point[2]) < 0.57;
    return {
      ...Object.fromEntries(NAMES.map((name, i) => [name[0].toLowerCase() + name.slice(1), own[i]])),
      ...Object.fromEntries(NAMES.map((name, i) => [`floor${name}`, below[i]])),
      jointType,
      trackingState: isInView ? 2 : 1,
    };
  };
  const person = new Person(installation, [0.3, 0, 0.3]);
  const frames = [];
  let time = 0;
  for (const point of choosePlaces(person.places)) {
    person.act({ do: 'walk', point }, time);
    do {
      const joints = person.stateAt(time).body.joints.map(jointAt);
      const tracked = joints[0].trackingState === 2 && joints[3].trackingState === 2;
      const bodies = Array.from({ length: 6 }, (_, bodyIndex) => ({ bodyIndex, tracked: false }));
      if (tracked) bodies[2] = { bodyIndex: 2, tracked, trackingId: '72057594037928000', joints };
      frames.push({ bodies, floorClipPlane });
      time += secondsApart;
    } while (time < person.freeAt);
  }
  return frames;
}
