import { expect, test } from 'vitest';
import { median } from '../../shared/math/statistics.js';
import { lightSeenIn, measureReflections } from './measure-reflections.js';
import { stripePattern } from './patterns.js';

const projector = { width: 640, height: 72 };
const PIXELS = projector.width * projector.height;

/** A camera with a pixel for each of the projector's, and as many again outside its light. */
function swap(sensor, name, light, exposures) {
  const [before, after] = exposures.map((exposure, swapped) => {
    const [{ columns }] = stripePattern(projector, Boolean(swapped));
    return Uint8Array.from({ length: 6 * PIXELS }, (_, i) => {
      const pixel = Math.floor(i / 3);
      const direct = pixel < PIXELS ? columns[pixel % projector.width] * light[i % 3] : 0;
      return Math.round(255 * (exposure * (0.1 + (pixel % 7) / 100 + direct)) ** (1 / 2.2));
    });
  });
  const sources = Uint32Array.from({ length: PIXELS }, (_, i) => i);
  const pixels = Float32Array.from([...sources].flatMap((i) => [i % projector.width, Math.floor(i / projector.width)]));
  return lightSeenIn({ view: { sensor, projector: name, pixels, sources }, projector, before, after });
}

test('projectors are put on one scale through cameras whose exposure differs and jumps', () => {
  const lights = { left: [0.4, 0.4, 0.4], middle: [0.6, 0.3, 0.15], right: [0.2, 0.2, 0.5] };
  const seen = [
    swap('a', 'left', lights.left, [1, 0.4]),
    swap('a', 'middle', lights.middle, [1, 1.1]),
    swap('b', 'middle', lights.middle, [0.5, 0.5]),
    swap('b', 'right', lights.right, [0.5, 1.2]),
  ];
  const maps = measureReflections(seen);
  const typical = (name, channel) => median(maps.get(name).filter((_, i) => i % 3 === channel));
  for (const [name, light] of Object.entries(lights))
    for (const [channel, value] of light.entries())
      expect(Math.abs((0.4 * typical(name, channel)) / typical('left', 1) / value - 1)).toBeLessThan(0.04);

  const again = measureReflections(seen.slice(2), new Map([['middle', maps.get('middle')]]));
  expect(again.get('middle')).toBe(maps.get('middle'));
  expect(median(again.get('right')) / median(maps.get('right'))).toBeCloseTo(1, 1);
});
