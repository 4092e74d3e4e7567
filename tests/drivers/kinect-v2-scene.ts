import { Person } from '../../simulator/people/person.js';
import { intoDevice, minus } from '../../simulator/vectors.js';

/**
 * Two real sensors' factory calibrations, as their owners published them, in the SDK's terms: x left, y up, mirrored images. The
 * colour camera is no lens there, but a cubic in the depth camera's rays: x³, y³, x²y, xy², x², y², xy, x, y and 1.
 */
export const FACTORIES = [
  {
    depth: { f: 365.1502, cx: 253.9832, cy: 211.094, radial: [0.0922872, -0.2667973, 0.0901915] },
    across: [
      5.2326e-4, 2.6647e-5, 7.2642e-5, 3.8602e-4, -8.8025e-5, -8.6243e-5, 2.6063e-4, 0.640707, 4.6298e-3, 0.152766,
    ],
    down: [
      1.6414e-5, 7.0545e-4, 4.6831e-4, 3.7462e-5, -9.4208e-5, 2.1156e-4, 6.6699e-5, -4.6953e-3, 0.640463, 0.035592,
    ],
  },
  {
    depth: { f: 368.147, cx: 264.317, cy: 208.964, radial: [0.0807732, -0.27181, 0.103199] },
    across: [
      4.3357e-4, 3.1199e-6, 4.8929e-5, 3.2972e-4, 7.5327e-4, 3.5728e-5, -7.6128e-4, 0.633183, 5.6246e-3, 0.17028,
    ],
    down: [3.318e-6, 5.8702e-4, 4.259e-4, 1.761e-5, -2.469e-4, -9.4531e-4, 6.4871e-4, -5.7855e-3, 0.632964, -3.704e-4],
  },
];
export const SIZES = { depth: [512, 424], color: [1920, 1080] };

/** Where each camera images a point. */
export function sdkPixels({ depth: { f, cx, cy, radial }, across, down }, [px, py, z]) {
  const [a, b] = [px / z, -py / z];
  const gain = f * radial.reduce((total, k, i) => total + k * (a * a + b * b) ** (i + 1), 1);
  const [x, y] = [(f * a) / 100, (f * b) / 100];
  const powers = [x ** 3, y ** 3, x * x * y, x * y * y, x * x, y * y, x * y, x, y, 1];
  const [u, v] = [across, down].map(
    (terms) => terms.reduce((total, term, i) => total + term * powers[i], 0) / 0.002199,
  );
  return { depth: [cx + gain * a, cy + gain * b], color: [959.5 + u + 1081.372 * (0.052 / z - 52 / 863), 539.5 + v] };
}

const halfTurn = ([x, y, z]) => [-x, -y, z];

/** What the package reports while the simulator's player walks to each of these places. */
export function bodyFrames(installation, choosePlaces, secondsApart, factory = FACTORIES[0]) {
  const { stance } = installation.units[0].sensor.depth;
  const [x, y, z] = halfTurn(intoDevice(stance, [0, 1, 0]));
  const floorClipPlane = { x, y, z, w: stance.origin[1] };
  const fields = (point) => {
    const pixels = sdkPixels(factory, point);
    const [depth, color] = ['depth', 'color'].map((camera) => pixels[camera].map((at, i) => at / SIZES[camera][i]));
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
