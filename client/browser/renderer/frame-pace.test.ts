import { expect, test } from 'vitest';
import { FramePace } from './frame-pace.js';

/** Plays on a display that shows a frame at the first refresh after it is done. Returns each frame's time and detail. */
function play(pace, costMs, seconds, refreshMs = 1000 / 60, from = 0) {
  const frames = [];
  for (let now = from; now < from + 1000 * seconds; ) {
    const detail = pace.noteFrame(now);
    const ms = refreshMs * Math.ceil(costMs(detail, frames.length) / refreshMs);
    frames.push({ detail, isLate: ms > 17 });
    now += ms;
  }
  return frames;
}
const shareOf = (frames, test) => frames.filter(test).length / frames.length;

test('a slow card holds 60 frames a second at the most detail that it can, and gets it back when the load goes', () => {
  const pace = new FramePace();
  const frames = play(pace, (detail) => 4 + 26 * detail ** 2, 300);
  expect(shareOf(frames, ({ isLate }) => isLate)).toBeLessThan(0.015);
  expect(shareOf(frames, ({ detail }) => detail === 0.67)).toBeGreaterThan(0.98);
  play(pace, () => 5, 300, undefined, 300_000);
  expect([pace.detail, pace.frameMs]).toEqual([1, 16.7]);
});

test('a stall costs no detail, and nor does a display of 30 Hz for long', () => {
  const stalling = play(new FramePace(), (_, frame) => (frame % 200 === 100 ? 400 : 5), 30);
  expect(shareOf(stalling, ({ detail }) => detail < 1)).toBe(0);
  expect(
    shareOf(
      play(new FramePace(), () => 5, 600, 1000 / 30),
      ({ detail }) => detail < 1,
    ),
  ).toBeLessThan(0.03);
});
