import fc from 'fast-check';
import { expect, test } from 'vitest';
import { between, expectNear, lenses, SEEDED } from '../../tests/support/arbitraries.js';
import { enclosingPinhole, isInImage, project, resizeLens, unproject, widenLens } from './lens.js';

const KINECT = { width: 512, height: 424, fx: 366, fy: 366, cx: 255.5, cy: 211.5, k1: 0.055, k2: -0.16 };

test('+X is right and +Y is down', () => {
  expectNear(project({ ...KINECT, k1: 0, k2: 0 }, [1, 0.5, 2]), [438.5, 303]);
});

test('projecting undoes unprojecting, and the enclosing pinhole holds every ray', () => {
  fc.assert(
    fc.property(lenses, between(0, 1279), between(0, 719), (lens, u, v) => {
      const ray = unproject(lens, u, v);
      expectNear(project(lens, ray), [u, v], 1e-6);
      const pinhole = enclosingPinhole(lens);
      expect(isInImage(pinhole, ...project(pinhole, ray))).toBe(true);
    }),
    SEEDED,
  );
});

test('points behind the lens or past the turning radius do not fold into the image', () => {
  expect(project(KINECT, [0, 0, -1])).toBeNull();
  expect(project(KINECT, [1.55, 0, 1])).toBeNull();
  expect(unproject(KINECT, -200, -200)).toBeNull();
});

test('resizing keeps the image’s edges on the same rays', () => {
  expectNear(unproject(resizeLens(KINECT, 1024, 212), 1023.5, 105.5), unproject(KINECT, 511.5, 211.5));
});

/** Wide lenses of the Azure Kinect's kind, whose large terms above and below the line nearly cancel. */
const rationalLenses = fc
  .record({
    shared: between(0, 20),
    barrel: between(0.25, 0.35),
    p1: between(-0.002, 0.002),
    p2: between(-0.002, 0.002),
  })
  .map(({ shared, barrel, p1, p2 }) => ({
    ...{ width: 640, height: 576, fx: 504, fy: 505, cx: 325, cy: 335, p1, p2 },
    ...{ k1: shared, k2: 0.5 * shared, k3: 0.02 * shared },
    ...{ k4: shared + barrel, k5: (0.5 + barrel) * shared, k6: 0.1 * shared },
  }));

test('with all the terms, projecting undoes unprojecting, and widening spreads every ray alike', () => {
  fc.assert(
    fc.property(rationalLenses, between(60, 579), between(60, 515), between(0.98, 1.02), (lens, u, v, spread) => {
      const [x, y] = unproject(lens, u, v);
      expectNear(project(lens, [x, y, 1]), [u, v], 1e-6);
      expectNear(project(widenLens(lens, spread), [spread * x, spread * y, 1]), [u, v], 1e-6);
      const pinhole = enclosingPinhole(lens);
      expect(isInImage(pinhole, ...project(pinhole, [x, y, 1]))).toBe(true);
    }),
    SEEDED,
  );
});

test('each higher term moves a point as OpenCV’s model says', () => {
  const at = (terms) => project({ ...KINECT, fx: 1, fy: 1, cx: 0, cy: 0, k1: 0, k2: 0, ...terms }, [0.3, 0.4, 1]);
  const gains = { k3: 1 + 0.5 ** 7, k4: 1 / (1 + 0.5 ** 3), k5: 1 / (1 + 0.5 ** 5), k6: 1 / (1 + 0.5 ** 7) };
  for (const [term, gain] of Object.entries(gains)) expectNear(at({ [term]: 0.5 }), [0.3 * gain, 0.4 * gain]);
  expectNear(at({ p1: 0.01 }), [0.3024, 0.4057]);
  expectNear(at({ p2: 0.01 }), [0.3043, 0.4024]);
});

test('a rational lens does not fold at its turn or across its pole, and has no ray beyond its widest', () => {
  const turning = { ...KINECT, k1: 0, k2: 0, k4: 1 };
  expect(project(turning, [0.99, 0, 1])).not.toBeNull();
  expect(project(turning, [1.01, 0, 1])).toBeNull();
  expect(unproject(turning, KINECT.cx + 0.51 * KINECT.fx, KINECT.cy)).toBeNull();
  const steep = { ...turning, k4: -1 };
  expect(project(steep, [1.2, 0, 1])).toBeNull();
  expectNear(project(steep, unproject(steep, 900, 20)), [900, 20], 1e-6);
});
