import { expect, test } from 'vitest';
import { ExposureHold } from './exposure-hold.js';
import { NewestFrame } from './newest-frame.js';

test('frames are kept back while exposure settles, and only then', async () => {
  const frames = new NewestFrame();
  const exposure = new ExposureHold(frames, () => true);
  const framesDropped = async () => {
    let time = 0;
    const timer = setInterval(() => frames.offer(((at) => () => ({ time: at }))(time++)));
    return (await frames.read().finally(() => clearInterval(timer))).time;
  };
  exposure.startStreams(true, true);
  expect(await framesDropped()).toBe(30);
  exposure.startStreams(true, false);
  expect(await framesDropped()).toBe(0);
  exposure.hold(0.01);
  expect(await framesDropped()).toBe(6);
  exposure.startStreams(true, false);
  expect(await framesDropped()).toBe(30);
  exposure.hold(0.01);
  exposure.startStreams(false, false);
  expect(await framesDropped()).toBe(0);
});
