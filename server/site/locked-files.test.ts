import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { boxRoom } from '../../shared/room/box-room.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../../tests/harness/against-truth.js';
import { scratchFolders } from '../../tests/support/cli.js';
import { Site } from './site.js';

const scratch = scratchFolders();
const calibrationOf = (units) => ({ rig: trueRig(install({ units })), room: boxRoom([4 + units, 2.6, 5]) });
const unitsIn = async (site) => (await site.readRig()).sensors.length;

/** Makes renames fail as Windows does under an antivirus, whenever `isLocked(to, earlierTries)`. Waits take no time. */
function lockRenames(code, isLocked) {
  const { renameSync } = fs;
  const tries = new Map();
  const rename = (from, to) => {
    tries.set(from, (tries.get(from) ?? -1) + 1);
    if (isLocked(to, tries.get(from))) throw Object.assign(new Error(`${code}: rename '${from}'`), { code });
    renameSync(from, to);
  };
  vi.spyOn(fs, 'renameSync').mockImplementation(rename);
  vi.spyOn(fs.promises, 'rename').mockImplementation(async (from, to) => rename(from, to));
  vi.stubGlobal('setTimeout', (callback) => setImmediate(callback));
  syncBuiltinESMExports();
}

function unlock() {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  syncBuiltinESMExports();
}

afterEach(unlock);

async function calibratedSite() {
  const site = new Site(scratch());
  await site.save(calibrationOf(1));
  return site;
}

test.each(['EPERM', 'EACCES', 'EBUSY'])(
  'a calibration is saved though every rename first fails with %s',
  async (code) => {
    const site = await calibratedSite();
    lockRenames(code, (_, earlierTries) => earlierTries < 3);
    await site.saveCalibration(calibrationOf(2));
    expect([await unitsIn(site), await unitsIn(new Site(site.path('earlier/1')))]).toEqual([2, 1]);
  },
);

test('under a lock that stays, the old calibration stands, and the error says where the new one is kept', async () => {
  const site = await calibratedSite();
  lockRenames('EPERM', () => true);
  const { message } = await site.saveCalibration(calibrationOf(2)).catch((error) => error);
  unlock();
  const [, kept] = message.match(/antivirus.* kept in (.+)\.$/);
  await site.tidy();
  expect([await unitsIn(site), await unitsIn(new Site(kept))]).toEqual([1, 2]);
});

test('a commit that a lock stops halfway is finished by the next reader, who waits for the lock to go', async () => {
  const site = await calibratedSite();
  const rig = join(site.folder, 'rig.json');
  lockRenames('EBUSY', (to) => to === rig);
  await expect(site.saveCalibration(calibrationOf(2))).rejects.toThrow(/EBUSY/);
  unlock();
  lockRenames('EBUSY', (to, earlierTries) => to === rig && earlierTries < 20);
  expect(await unitsIn(site)).toBe(2);
});
