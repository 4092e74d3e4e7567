import { cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { killDuringWrites, lossIn, writeOnFullDisk } from '../../tests/harness/storage-trials.js';
import { until } from '../../tests/harness/until.js';
import { scratchFolders } from '../../tests/support/cli.js';
import { lockSite } from './lock.js';
import { Site } from './site.js';

const scratch = scratchFolders();

test('kills between the renames of a calibration, and at random, lose and mix nothing', async () => {
  const site = new Site(scratch());
  expect(await killDuringWrites(site.folder, [5, 6, 8, 9, null, null])).toEqual([]);
  await site.tidy();
  expect(readdirSync(site.folder, { recursive: true }).filter((name) => name.includes('.partial'))).toEqual([]);
});

test('a disk that runs out at any point is named, and keeps what was there', async ({ skip }) => {
  const tries = (await writeOnFullDisk(scratch())) ?? skip('A small disk cannot be mounted here.');
  expect(tries.length).toBeGreaterThan(3);
  expect(tries.filter((each) => lossIn(each, 1) || each.leftovers.length > 0)).toEqual([]);
  expect(tries.pop()).toMatchObject({ error: null, layout: 2, clip: 2 });
  for (const { error } of tries) expect(error).toEqual({ status: 2, message: expect.stringMatching(/disk is full/) });
});

describe.concurrent('a site’s lock', () => {
  const take = (folder, onLost = () => {}) => lockSite(folder, { onLost, onUnwritable: expect.unreachable });

  async function lockedAs(change) {
    const folder = scratch();
    const path = join(folder, 'master.lock');
    const lock = await take(folder);
    const holder = JSON.parse(readFileSync(path, 'utf8'));
    lock.release();
    writeFileSync(path, change(holder));
    return { folder, path };
  }
  const elsewhere = (holder) => JSON.stringify({ ...holder, pidSpace: 'another boot or container' });

  test('refuses a second master, but not on a copy of the site or afterwards', async () => {
    const [folder, copy] = [scratch(), scratch()];
    const lock = await take(folder);
    await expect(take(folder)).rejects.toThrow(`Another master (process ${process.pid}`);
    cpSync(folder, copy, { recursive: true });
    (await take(copy)).release();
    lock.release();
    expect(readdirSync(folder)).toEqual([]);
    (await take(folder)).release();
  });

  test('refuses while a master in another container keeps it alive', async () => {
    const { folder, path } = await lockedAs(elsewhere);
    const beats = setInterval(() => utimesSync(path, new Date(), new Date()), 200);
    await expect(take(folder).finally(() => clearInterval(beats))).rejects.toThrow(/Another master/);
  });

  test.each([
    ['from before a power cut, with the clock reset', elsewhere],
    ['that a power cut left empty', () => ''],
    ['whose pid is now another process’s', (holder) => JSON.stringify({ ...holder, started: '1' })],
  ])('is taken over when it is one %s', async (_, change) => {
    const { folder, path } = await lockedAs(change);
    const left = readFileSync(path, 'utf8');
    utimesSync(path, new Date('2090-01-01'), new Date('2090-01-01'));
    const lock = await take(folder);
    expect(readFileSync(path, 'utf8')).not.toBe(left);
    lock.release();
  });

  test('tells its holder when another has taken it', async () => {
    const folder = scratch();
    let isLost = false;
    const lock = await take(folder, () => (isLost = true));
    writeFileSync(join(folder, 'master.lock'), 'another');
    await until(() => isLost);
    lock.release();
    expect(readdirSync(folder)).toEqual(['master.lock']);
  });
});
