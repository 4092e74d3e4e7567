import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { project, unproject } from '../../shared/geometry/lens.js';
import { gaussian, seededRandom } from '../../shared/math/random.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { fromRotationVector, rotate } from '../../shared/math/rotation.js';
import { addScaled, distance, pointAt } from '../../shared/math/vec3.js';
import { expectNear } from '../../tests/support/arbitraries.js';
import { fitProjector, placeProjector } from './fit-projector.js';

const SHORT_THROW = { width: 1280, height: 720, fx: 970, fy: 970, cx: 630, cy: -70, k1: 0, k2: 0 };

/** A wall 3 m from the sensor, with a box standing `relief` off it in a fifth of the picture. */
function scene({
  lens = SHORT_THROW,
  roll = 0,
  origin = [0.1, -0.1, 0],
  relief = 0.6,
  outliers = 0,
  mirrored = false,
  count = 4000,
} = {}) {
  const random = seededRandom(7);
  const sensorFromProjector = { rotation: fromRotationVector([0.05, -0.04, roll]), translation: origin };
  const rows = Array.from({ length: count }, () => {
    const [u, v] = [random() * (lens.width - 1), random() * (lens.height - 1)];
    const ray = rotate(sensorFromProjector.rotation, unproject(lens, u, v));
    const depth = 3 - (Math.abs(u - 500) < 250 && v > 350 ? relief : 0);
    const point = addScaled(origin, ray, (depth - origin[2]) / ray[2]);
    const seen = [(mirrored ? lens.width - 1 - u : u) + 0.3 * gaussian(random), v + 0.3 * gaussian(random)];
    const noise = 1 + 0.0003 * gaussian(random);
    return {
      point: point.map((value) => value * noise),
      pixel: random() < outliers ? [random() * lens.width, random() * lens.height] : seen,
    };
  });
  const correspondences = {
    points: Float32Array.from(rows.flatMap(({ point }) => point)),
    normals: Float32Array.from(rows.flatMap(() => [0, 0, -1])),
    pixels: Float32Array.from(rows.flatMap(({ pixel }) => pixel)),
    confidences: new Float32Array(count).fill(1),
    sources: Uint32Array.from(rows.keys()),
  };
  return { correspondences, lens, origin };
}

const ULTRA_SHORT = { ...SHORT_THROW, fx: 384, fy: 384, cy: 900 };

test.each([
  ['a short throw', {}],
  ['40% outliers', { outliers: 0.4 }],
  ['a metre from the sensor', { origin: [0.9, 0.4, 0.2] }],
  ['pixels that are not square', { lens: { ...SHORT_THROW, fx: 1670, fy: 1500, cy: 200 } }],
  ...[0, 90, 180].map((roll) => [
    `throw ratio 0.3, rolled ${roll} degrees`,
    { lens: ULTRA_SHORT, origin: [0, 0, 1.8], relief: 0.3, roll: (roll * Math.PI) / 180 },
  ]),
])('solves %s with no starting guess', (_, options) => {
  const { correspondences, lens, origin } = scene(options);
  const fit = fitProjector(correspondences, lens);
  expectNear([fit.lens.fx / lens.fx, fit.lens.fy / lens.fy], [1, 1], 0.004);
  expectNear([fit.lens.cx, fit.lens.cy], [lens.cx, lens.cy], 6);
  expect(distance(invert(fit.projectorFromPoints).translation, origin)).toBeLessThan(0.012);
});

/** Light that a glossy floor 1.2 m under the sensor throws back from a wall 3 m away, seen as if it lay on the floor. */
function reflectedInFloor(share, { correspondences }) {
  const random = seededRandom(3);
  const { points, normals } = correspondences;
  for (let i = 0; i < points.length / 3; i++) {
    const [x, y, z] = pointAt(points, i);
    const toFloor = 1.2 / (2.4 - y);
    if (!share([x, y, z], random)) continue;
    points.set([x * toFloor, 1.2, z * toFloor], 3 * i);
    normals.set([0, -1, 0], 3 * i);
  }
  return correspondences;
}

test.each([1, 2, 3, 4, 5, 6])(
  'stray light is passed over, also as the largest plane or most of the relief (seed %i)',
  (seed) => {
    const lens = { ...SHORT_THROW, cy: 700 };
    const mostOfAll = reflectedInFloor((_, random) => random() < 0.48, scene({ lens }));
    const mostOfRelief = reflectedInFloor(([, , z], random) => random() < (z < 2.9 ? 0.7 : 0.2), scene({ lens }));
    for (const correspondences of [mostOfAll, mostOfRelief])
      expect(fitProjector(correspondences, lens, seed)).toMatchObject({ lens: { fx: expect.closeTo(lens.fx, -1.5) } });
  },
);

test('stray light does not pass for relief', () => {
  const lens = { ...SHORT_THROW, cy: 700 };
  const flat = reflectedInFloor((_, random) => random() < 0.3, scene({ lens, relief: 0 }));
  expect(fitProjector(flat, lens)).toHaveProperty('failure');
});

test('a flat wall is refused, unless the lens is known', () => {
  const { correspondences, lens, origin } = scene({ relief: 0, outliers: 0.2 });
  expect(fitProjector(correspondences, lens)).toEqual({ failure: 'flat-scene' });
  expect(distance(invert(placeProjector(correspondences, lens).projectorFromPoints).translation, origin)).toBeLessThan(
    0.003,
  );
});

test('a reflection is never returned as a pose', () => {
  expect(fitProjector(scene({ mirrored: true }).correspondences, SHORT_THROW)).toEqual({ failure: 'mirrored' });
  expect(placeProjector(scene({ mirrored: true, relief: 0 }).correspondences, SHORT_THROW)).toHaveProperty('failure');
});

test('a tiny share of inliers fails', () => {
  expect(fitProjector(scene({ outliers: 0.95 }).correspondences, SHORT_THROW)).toEqual({ failure: 'no-fit' });
});

test('agrees with OpenCV where OpenCV can solve: a principal point inside the image', () => {
  const { cv } = createRequire(import.meta.url)('opencv-wasm');
  const { correspondences, lens } = scene({ lens: { ...SHORT_THROW, cy: 300 }, count: 800 });
  const [points, pixels, rotations, translations] = [0, 1, 2, 3].map(() => new cv.MatVector());
  points.push_back(cv.matFromArray(800, 1, cv.CV_32FC3, correspondences.points));
  pixels.push_back(cv.matFromArray(800, 1, cv.CV_32FC2, correspondences.pixels));
  const camera = cv.matFromArray(3, 3, cv.CV_64F, [1000, 0, 640, 0, 1000, 360, 0, 0, 1]);
  // A guess, no tangential terms, no k1, k2 or k3. The package's named constants are those of the fisheye model.
  const flags = 1 | 8 | 32 | 64 | 128;
  const unused = [0, 1, 2].map(() => new cv.Mat());
  cv.calibrateCameraExtended(
    points,
    pixels,
    new cv.Size(1280, 720),
    camera,
    cv.Mat.zeros(5, 1, cv.CV_64F),
    rotations,
    translations,
    ...unused,
    flags,
  );
  const [fx, , cx, , fy, cy] = camera.data64F;
  const theirs = {
    rotation: fromRotationVector([...rotations.get(0).data64F]),
    translation: [...translations.get(0).data64F],
  };

  const ours = fitProjector(correspondences, lens);
  expectNear([ours.lens.fx, ours.lens.fy, ours.lens.cx, ours.lens.cy], [fx, fy, cx, cy], 1.5);
  const point = pointAt(correspondences.points, 0);
  expectNear(
    project(ours.lens, transform(ours.projectorFromPoints, point)),
    project({ ...lens, fx, fy, cx, cy }, transform(theirs, point)),
    0.1,
  );
});
