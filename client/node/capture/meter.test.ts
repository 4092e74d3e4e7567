import { expect, test } from 'vitest';
import { StripeCamera } from './stripe-camera.js';

const [WIDTH, HEIGHT] = [200, 100];

/** A dark room with a window, and stripes on a small part of it. `light` is theirs, where 1 is white in 16.6 ms. */
function cameraFacing(light) {
  const state = { isLit: false, seconds: null, calls: 0 };
  const read = async () => {
    const gain = state.seconds === null ? 8 : state.seconds / 0.0166;
    const data = new Uint8Array(WIDTH * HEIGHT).map((_, i) => {
      const [isWindow, isStripe] = [i % WIDTH > 150, state.isLit && i < 20 * WIDTH && i % 10 < 5];
      return Math.min(255, 255 * (gain * (isWindow ? 50 : 0.002 + (isStripe ? light : 0))) ** (1 / 2.2));
    });
    return { time: 0, luma: { width: WIDTH, height: HEIGHT, channels: 1, data } };
  };
  const holdExposure = async (seconds) => {
    Object.assign(state, { seconds, calls: state.calls + 1 });
    return seconds !== null;
  };
  return { state, camera: new StripeCamera({ info: {}, read, holdExposure }) };
}

test.each([
  ['that are bright', 0.6, 0.0166],
  ['that would clip', 6, 0.0021],
  ['that are dim', 0.2, 0.03],
  ['that clip at any exposure', 1000, 0.0005],
  ['too dim for a fixed exposure', 0.02, null],
  ['that it cannot see', 0, null],
])('a camera that faces stripes %s gets the exposure that suits them', async (_, light, seconds) => {
  const { state, camera } = cameraFacing(light);
  await camera.remember();
  state.isLit = true;
  await camera.remember(true);
  expect(state.seconds).toBe(seconds);
  const { calls } = state;
  await camera.remember(true);
  expect(state.calls).toBe(calls);
  await camera.remember();
  expect(state.seconds).toBeNull();
});
