import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolders } from '../../../tests/support/cli.js';
import { encodePlainly } from '../../../tests/support/plain-rvl.js';
import { openReplay } from '../drivers/replay.js';
import { decodeRvl, encodeRvl } from './depth-codec.js';
import { recordSensor } from './recorder.js';
import { openRecording } from './recording.js';

const folder = scratchFolders();
const depthLens = { width: 4, height: 2, fx: 3, fy: 3, cx: 1.5, cy: 0.5, k1: 0, k2: 0 };
const info = {
  product: 'Test',
  model: { depthLens, color: null },
  streams: ['depth', 'infrared', 'color'],
  exclusive: [],
  latency: 0.05,
};
const frames = [0, 1, 2, 3, 4].map((k) => ({
  time: 100 + 0.1 * k,
  depthMm: Uint16Array.of(k, 0, 0, 65535, 1, 900, 901, 0),
  infrared: new Uint16Array(8).fill(7 * k),
  color: { width: 2, height: 2, channels: 3, data: new Uint8Array(12).fill(k) },
  gravity: [0, 1, 0],
}));

async function record(path = join(folder(), 'a.rlrec')) {
  const queue = [...frames];
  const sensor = await recordSensor(
    { info, start: async () => {}, read: async () => queue.shift(), close: async () => {} },
    path,
    expect.unreachable,
  );
  for (const _ of frames) await sensor.read();
  await sensor.close();
  return path;
}

test('the depth code loses nothing, and is the plain version’s byte for byte', () => {
  const rough = fc.array(fc.oneof(fc.constantFrom(0, 1, 65535), fc.nat(65535), fc.nat(300)), { maxLength: 200 });
  // Eight small steps in a row take another path.
  const smooth = fc
    .constantFrom([1, 6], [900, 940], [32_640, 32_900], [65_300, 65_535])
    .chain(([min, max]) => fc.array(fc.integer({ min, max }), { minLength: 9, maxLength: 40 }));
  const image = fc.array(fc.oneof(rough, smooth), { maxLength: 4 }).map((parts) => parts.flat());
  fc.assert(
    fc.property(image, (values) => {
      const code = encodeRvl(Uint16Array.from(values));
      expect(code).toEqual(encodePlainly(Uint16Array.from(values)));
      expect([...decodeRvl(code, values.length)]).toEqual(values);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a recording gives back every stream and time, and is never overwritten', async () => {
  const path = await record();
  await expect(record(path)).rejects.toThrow('exists already');
  const recording = await openRecording(path);
  expect(recording).toMatchObject({ info, frameCount: 5, lostBytes: 0 });
  for (const [k, frame] of frames.entries()) expect(await recording.frame(k)).toEqual(frame);
  await recording.close();
});

test('a recording that a crash cut off or left blank opens up to its last whole frame', async () => {
  const path = await record();
  const whole = readFileSync(path);
  for (const damaged of [
    whole.subarray(0, -1),
    whole.subarray(0, -60),
    Buffer.from(whole).fill(0, whole.length - 30),
  ]) {
    writeFileSync(path, damaged);
    const recording = await openRecording(path);
    expect(recording.frameCount).toBe(4);
    expect(await recording.frame(3)).toEqual(frames[3]);
    await recording.close();
  }
  writeFileSync(path, whole.subarray(0, 40));
  await expect(openRecording(path)).rejects.toThrow('header is cut off');
});

test('a replay keeps the recorded pace, skips what a slow reader misses, and loops', async () => {
  let now = 0;
  const clock = {
    now: () => now,
    sleep: async (seconds) => {
      now += Math.max(0, seconds);
    },
  };
  const sensor = await openReplay(await record(), clock);
  await sensor.start(['depth']);
  const [first, second] = [await sensor.read(), await sensor.read()];
  expect(second.time - first.time).toBeCloseTo(0.1);
  expect(second.infrared).toBeUndefined();
  now += 0.25;
  expect([await sensor.read(), await sensor.read(), await sensor.read()].map(({ depthMm }) => depthMm[0])).toEqual([
    3, 4, 0,
  ]);
  await sensor.close();
});
