import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { scratchFolders } from '../../../tests/support/cli.js';
import { Clips } from './clips.js';

const scratch = scratchFolders();
const clock = { now: () => Date.now() / 1000 };
let isTracked = true;
const feed = {
  get players() {
    return isTracked ? [{ id: 1, head: [0, 1.6, 0] }] : [];
  },
};
const pass = (seconds, tracked) => {
  isTracked = tracked;
  vi.advanceTimersByTime(1000 * seconds);
};
const lengthsIn = async ({ library }) =>
  Object.fromEntries((await library.list()).clips.map(({ name, seconds }) => [name, Number(seconds.toFixed(1))]));

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] }));
afterEach(() => void vi.useRealTimers());

it('shows the length that it will save, and says why that is less than was recorded', async () => {
  const clips = await Clips.open(scratch(), feed, clock);
  await clips.record('Wave');
  for (const [seconds, tracked] of [
    [1, false],
    [0.5, true],
    [0.9, false],
    [0.5, true],
    [3, false],
  ])
    pass(seconds, tracked);
  expect(clips.overview.recording).toMatchObject({ keptSeconds: expect.closeTo(1.9, 1), isTracked: false });
  await clips.finish();
  expect(await lengthsIn(clips)).toEqual({ Wave: 1.9 });
  expect(clips.note).toMatch(/1\.9 s of the 5\.9 s .* first 1\.0 s and the last 3\.0 s\. .* lost for 0\.9 s/);

  await clips.record('Whole');
  pass(1, true);
  await clips.finish();
  expect(clips.overview).toEqual({ recording: null, note: null });
});

it('makes a clip of a take that a restart cut off, once', async () => {
  const folder = scratch();
  const before = await Clips.open(folder, feed, clock);
  await before.record('Jump');
  pass(2.5, true);
  await before.close();
  const after = await Clips.open(folder, feed, clock);
  expect(after.note).toBe('The master restarted while "Jump" was being recorded. "Jump" is saved.');
  expect(await lengthsIn(after)).toEqual({ Jump: 2.5 });
  expect((await Clips.open(folder, feed, clock)).note).toBeNull();
});

it('opens a take of version 1, as a killed master left it', async () => {
  const folder = scratch();
  cpSync(new URL('../../../tests/fixtures/take-version-1', import.meta.url), join(folder, '.recording'), {
    recursive: true,
  });
  expect(await lengthsIn(await Clips.open(folder, feed, clock))).toEqual({ Nod: 0.3 });
});

it('ends a take at its limit, and says so', async () => {
  const clips = await Clips.open(scratch(), feed, clock);
  await clips.record('Long');
  pass(1, true);
  vi.setSystemTime(Date.now() + 300_000);
  pass(1, false);
  await expect(clips.finish()).rejects.toThrow('No clip is being recorded.');
  expect(clips.note).toMatch(/^A recording ends after 5 minutes\. "Long" is saved\./);
});

it('renames a clip, but never onto another', async () => {
  const clips = await Clips.open(scratch(), feed, clock);
  for (const name of ['one', 'two']) {
    await clips.record(name);
    expect(() => clips.requireNotRecording(name.toUpperCase())).toThrow(/is being recorded/);
    pass(1, true);
    await clips.finish();
  }
  await expect(clips.library.rename('one', 'two')).rejects.toThrow(/already a clip/);
  await expect(clips.library.rename('one', '../one')).rejects.toThrow(/begins with a letter/);
  await expect(clips.library.rename('three', 'four')).rejects.toThrow(/no clip named "three"/);
  await clips.library.rename('one', 'One');
  expect(await lengthsIn(clips)).toEqual({ One: 1, two: 1 });
});
