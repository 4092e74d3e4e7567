import { expect, test } from 'vitest';
import { summariseProjector } from './summarise.js';

const lens = { width: 1280, height: 720, fx: 800, fy: 800, cx: 640, cy: 360, k1: 0, k2: 0 };
const filled = (count, value) => new Float32Array(count).fill(value);
const viewOf = (count, mm) => ({
  correspondences: { pixels: filled(2 * count, 0), sources: new Uint32Array(count) },
  px: filled(count, 0.3),
  mm: filled(count, mm),
  doubtMm: filled(count, 0),
  blocks: new Uint8Array(count),
});
const summarise = (predictedMm) =>
  summariseProjector('a', { lens }, Array(12).fill(0), [viewOf(50_000, 1), viewOf(500, 6)], predictedMm);

test('a sensor counts by how much of the picture it measures, and with its own doubt, however few stripes it read', () => {
  expect(summarise([Array(100).fill(0), Array(200).fill(8)])).toMatchObject({ medianMm: 10, fitMm: 6 });
  expect(summarise([Array(200).fill(0), Array(100).fill(8)])).toMatchObject({ medianMm: 1, p95Mm: 10 });
});

test('a picture that is too small to have a spot still gets a figure', () => {
  expect(summarise([[], []]).p95Mm).toBe(6);
});
