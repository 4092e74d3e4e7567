import { expect, test } from 'vitest';
import { FreezeWatch } from './freeze-watch.js';

const noisy = (frame) => new Uint16Array(512 * 424).map((_, i) => 2000 + ((i + frame) % 3));
const [wall, covered] = [noisy(0), new Uint16Array(512 * 424)];
const withWalker = (frame) => wall.slice().fill(1000, 500 * frame, 500 * frame + 5000);

/** The verdict after ten frames of one kind, and then some seconds of another. */
function verdict(first, then, seconds) {
  const watch = new FreezeWatch();
  const frames = Array.from({ length: 10 + 4 * seconds }, (_, frame) => (frame < 10 ? first : then)(frame));
  return frames.map((depthMm, frame) => watch.judge(depthMm, frame / 4)).at(-1);
}

test.each([
  ['that goes on measuring', noisy, noisy, 5, 'live'],
  ['that repeats a frame for a moment', noisy, () => wall, 2, 'live'],
  ['that is covered', noisy, () => covered, 5, 'live'],
  ['that freezes', noisy, () => wall, 4, 'frozen'],
  ['that is stuck from the start', () => wall, () => wall, 2, 'still'],
  ['without noise, whose walker stops', withWalker, () => wall, 4, 'still'],
])('a sensor %s', (_, first, then, seconds, liveness) => {
  expect(verdict(first, then, seconds)).toBe(liveness);
});
