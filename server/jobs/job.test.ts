import { expect, test } from 'vitest';
import { Job } from './job.js';

test('the time left follows the pace after the warm-up, and runs down between reports', () => {
  let now = 0;
  const job = new Job('calibrate', { now: () => now });
  job.report('Scanning', 0);
  now = 30;
  job.report('Stripes', 0.1);
  expect(job.progress.secondsLeft).toBeNull();
  now = 40;
  job.report('Stripes', 0.3);
  expect(job.progress.secondsLeft).toBe(35);
  now = 45;
  expect(job.progress.secondsLeft).toBe(30);
  now = 500;
  expect(job.progress.secondsLeft).toBe(0);
});

test('a cancelled job stops at its next report', () => {
  const job = new Job('scan', { now: () => 0 });
  job.report('Scanning', 0);
  job.cancel();
  expect(() => job.report('Building', 0.5)).toThrow(/cancelled/);
});
