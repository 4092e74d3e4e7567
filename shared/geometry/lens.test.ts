import fc from 'fast-check';
import { expect, test } from 'vitest';
import { between, expectNear, lenses, SEEDED } from '../../tests/support/arbitraries.js';
import { enclosingPinhole, isInImage, project, resizeLens, unproject } from './lens.js';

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
