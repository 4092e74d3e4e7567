import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../../shared/geometry/lens.js';
import { IDENTITY, transform } from '../../shared/math/rigid.js';
import { dot, normalize, scale, subtract } from '../../shared/math/vec3.js';
import { SEEDED, vectors } from '../../tests/support/arbitraries.js';
import { triangulate } from '../projector/triangulate.js';
import { correctedModel, correctionBetween } from './correction.js';
import { Slide } from './slide.js';

const lens = { width: 1920, height: 1080, fx: 1060, fy: 1061, cx: 950, cy: 545, k1: 0, k2: 0 };
const factory = { depthLens: lens, color: { lens, colorFromDepth: IDENTITY } };
const corrections = fc.tuple(vectors(0.003), vectors(0.003)).map((halves) => halves.flat());
const pixelOf = ({ color }, point) => project(color.lens, transform(color.colorFromDepth, point));

test('a correction is read back from the model that holds it', () => {
  fc.assert(
    fc.property(corrections, (correction) => {
      const found = correctionBetween(factory, correctedModel(factory, correction));
      for (const [term, value] of correction.entries()) expect(found[term]).toBeCloseTo(value, 7);
    }),
    SEEDED,
  );
});

test('a point slides along its surface to where the corrected camera sees the pixel that was read', () => {
  fc.assert(
    fc.property(corrections, vectors(1), vectors(0.5), (correction, [x, y, z], [nx, ny]) => {
      const [point, normal] = [[x, y, z + 3], normalize([nx, ny, -1])];
      const slide = new Slide(correction);
      slide.from(point, normal, 0);
      const slid = [slide.x, slide.y, slide.z];
      const [read, seen] = [pixelOf(factory, point), pixelOf(correctedModel(factory, correction), slid)];
      expect(Math.hypot(read[0] - seen[0], read[1] - seen[1])).toBeLessThan(0.15);
      expect(dot(subtract(slid, point), normal)).toBeCloseTo(0, 9);
    }),
    SEEDED,
  );
});

test('rays to one point meet there, and rays that part meet nowhere', () => {
  fc.assert(
    fc.property(vectors(1), vectors(0.1), ([x, y, z], [dx, dy, dz]) => {
      const [point, origin] = [
        [x, y, z + 3],
        [0.3 + dx, dy, dz],
      ];
      const camera = { origin, direction: normalize(subtract(point, origin)) };
      const met = triangulate(camera, { origin: [0, 0, 0], direction: normalize(point) });
      expect(Math.hypot(...subtract(met.point, point), met.missAngle)).toBeLessThan(1e-9);
      expect(triangulate(camera, { origin: [0, 0, 0], direction: scale(normalize(point), -1) })).toBeNull();
    }),
    SEEDED,
  );
});
