import fc from 'fast-check';
import clipping from 'polygon-clipping';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../math/random.js';
import { Enclosure, enclosureOf } from './enclosure.js';
import { hullOf } from './pockets.js';
import { signedArea } from './polygon.js';

const areaOf = (polygons) => polygons.flat().reduce((total, ring) => total + signedArea(ring), 0);
const regionOf = (outline) => clipping.xor(...outline.map((ring) => [ring]));
const areaOutside = (footprint, region) => areaOf(clipping.difference([footprint], region));
const box = (x0, y0, x1, y1) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];
const moved = (ring, angle, [dx, dy]) =>
  ring.map(([x, y]) => [
    dx + x * Math.cos(angle) - y * Math.sin(angle),
    dy + x * Math.sin(angle) + y * Math.cos(angle),
  ]);

function star(random, [x, y], radius, count) {
  return Array.from({ length: count }, (_, i) => {
    const [angle, reach] = [(2 * Math.PI * (i + 0.8 * random())) / count, radius * (0.55 + 0.45 * random())];
    return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
  });
}

describe('containment agrees with polygon booleans', () => {
  // On a small lattice nearly every case has touching edges, collinear points, repeated points or crossing rings.
  const point = fc.tuple(fc.integer({ min: 0, max: 8 }), fc.integer({ min: 0, max: 8 }));
  const rectangle = fc.tuple(point, point).map(([a, b]) => box(...a, ...b));
  const rings = fc.array(fc.oneof(rectangle, fc.array(point, { minLength: 3, maxLength: 6 })), { maxLength: 2 });

  it('on a lattice, and still when the lattice is turned and shifted (seed 5)', () => {
    const answers = [0, 0];
    const scene = [rings, fc.array(fc.array(point, { minLength: 3, maxLength: 4 }), { minLength: 12 })];
    fc.assert(
      fc.property(...scene, fc.constantFrom(1e-13, 1e-7, 0.3, Math.PI / 2, Math.PI), (inner, clouds, angle) => {
        const outline = [
          [
            [0, 0],
            [4, 0],
            [8, 0],
            [8, 8],
            [8, 8],
            [0, 8],
          ],
          ...inner,
        ];
        const region = regionOf(outline);
        const [plain, turned] = [outline, outline.map((ring) => moved(ring, angle, [31.7, -4.1]))].map(enclosureOf);
        for (const footprint of clouds.map(hullOf).filter((hull) => hull.length > 2)) {
          const expected = areaOutside(footprint, region) < 1e-9;
          answers[Number(expected)]++;
          expect(plain.contains(footprint)).toBe(expected);
          expect(turned.contains(moved(footprint, angle, [31.7, -4.1]).reverse())).toBe(expected);
        }
      }),
      { seed: 5, numRuns: 400 },
    );
    expect(Math.min(...answers)).toBeGreaterThan(500);
  });

  it.each([1, 2, 3, 4])('in a concave plan with holes and a room within a room (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const outline = [
      star(random, [0, 0], 10, 40),
      star(random, [2, 0], 3, 12),
      star(random, [2, 0], 1.4, 7),
      star(random, [-3, 1], 1, 5),
    ];
    const [region, enclosure] = [regionOf(outline), new Enclosure(outline)];
    expect(signedArea(enclosure.hull) - areaOf([enclosure.pockets])).toBeCloseTo(areaOf(region), 8);
    let inside = 0;
    for (let trial = 0; trial < 500; trial++) {
      const sliver = trial % 4 === 0 ? 1e-4 : 1;
      const at = [16 * random() - 8, 16 * random() - 8];
      const footprint = moved(box(0, 0, 0.1 + 3 * random(), sliver * (0.1 + random())), 7 * random(), at);
      const expected = areaOutside(footprint, region) < 1e-13;
      inside += Number(expected);
      expect(enclosure.contains(footprint)).toBe(expected);
    }
    expect(inside).toBeGreaterThan(50);
  });
});

it('notices a hair-thin slit, a tiny pillar and a micrometre of overhang', () => {
  const enclosure = new Enclosure([box(0, 0, 10, 10), box(5, 1, 5 + 1e-7, 4), box(2, 8, 2.001, 8.001)]);
  expect(enclosure.contains(box(4, 2, 6, 3))).toBe(false);
  expect(enclosure.contains(box(1, 7, 3, 9))).toBe(false);
  expect(enclosure.contains(box(8, 8, 10.000001, 9))).toBe(false);
  expect(enclosure.contains(box(0, 0, 5, 8))).toBe(true);
});

it('holds nothing in an outline without area, and no footprint that is not finite', () => {
  expect(new Enclosure([]).contains(box(0, 0, 0, 0))).toBe(false);
  expect(new Enclosure([box(0, 0, 1, 0)]).contains(box(0, 0, 1, 0))).toBe(false);
  expect(new Enclosure([box(0, 0, 1, 1)]).contains(box(0, 0, Number.NaN, 1))).toBe(false);
});

it('prepares each outline once', () => {
  const outline = [box(0, 0, 1, 1)];
  expect(enclosureOf(outline)).toBe(enclosureOf(outline));
});
