import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromTwist } from '../../shared/math/rigid.js';
import { moveRig } from '../../shared/rig/rig.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { withTags } from '../../shared/room/tags.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../../tests/harness/against-truth.js';
import { scratchFolders } from '../../tests/support/cli.js';
import { writeFilesAtomically } from './atomic.js';
import { Site } from './site.js';

const scratch = scratchFolders();
const RIG = trueRig(install({ units: 1 }));

async function savedSite() {
  const site = new Site(scratch());
  await site.save({ rig: RIG, room: boxRoom([4, 2.5, 3]) });
  return site;
}

test('a rig and a room come back as they were saved', async () => {
  const site = await savedSite();
  expect(JSON.stringify(await site.readRig())).toBe(JSON.stringify(RIG));
  expect((await site.readRoom()).mesh.positions).toEqual(boxRoom([4, 2.5, 3]).mesh.positions);
});

test.each([
  ['a byte-order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('a rig saved again with %s reads the same', async (_, resave) => {
  const site = await savedSite();
  const before = await site.readRig();
  writeFileSync(site.path('rig.json'), resave(readFileSync(site.path('rig.json'), 'utf8')));
  expect(await site.readRig()).toEqual(before);
});

test.each([
  ['newer', (text) => text.replace('"version": 1', '"version": 2'), /format version 2.*Update Roomlight/],
  ['cut off', (text) => text.slice(0, 200), /rig\.json is damaged/],
  ['impossible', (text) => text.replace(/"fx": [\d.]+/, '"fx": -1'), /sensors\.0\.model\.depthLens\.fx/],
  ['something else', () => '[]', /not a roomlight-rig file/],
])('a rig that is %s is refused with the cause', async (_, damage, cause) => {
  const site = await savedSite();
  writeFileSync(site.path('rig.json'), damage(readFileSync(site.path('rig.json'), 'utf8')));
  await expect(site.readRig()).rejects.toThrow(cause);
});

test('when one of several files cannot be written, none is replaced', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'kept'), 'old');
  await expect(
    writeFilesAtomically({ [join(folder, 'kept')]: 'new', [join(folder, 'kept', 'inside a file')]: '' }),
  ).rejects.toThrow(/Cannot write/);
  expect([readdirSync(folder), readFileSync(join(folder, 'kept'), 'utf8')]).toEqual([['kept'], 'old']);
});

test('only a lens that was well known is remembered, also from earlier calibrations', async () => {
  const site = new Site(scratch());
  const [projector] = RIG.projectors;
  const withLens = (fx, focalSigmaPercent) => ({
    rig: { ...RIG, projectors: [{ ...projector, lens: { ...projector.lens, fx }, focalSigmaPercent }] },
  });
  await site.saveCalibration(withLens(900, 0.1));
  await site.saveCalibration(withLens(990, 7));
  expect((await site.knownLenses()).get(projector.name).fx).toBe(900);
});

test('a room that was there before the first calibration can be had back', async () => {
  const site = new Site(scratch());
  await site.save({ room: boxRoom([4, 2.5, 3]) });
  await site.saveCalibration({ rig: RIG, room: boxRoom([1, 1, 1]) });
  await site.rollBack(1, await site.readRoom());
  expect([await site.readRig(), (await site.readRoom()).surfaces[0].areaM2]).toEqual([null, 12]);
});

test('a capture that fails leaves nothing behind', async () => {
  const site = await savedSite();
  const before = readdirSync(site.folder);
  const failing = site.recordCapture(async (writer) => {
    await writer.addImages({ sensor: 'a', projector: 'a' }, '.png', [Uint8Array.of(1)]);
    throw new Error('unplugged');
  });
  await expect(failing).rejects.toThrow('unplugged');
  expect(readdirSync(site.folder)).toEqual(before);
});

test('a crash halfway through replacing the capture does not lose it', async () => {
  const site = await savedSite();
  mkdirSync(site.captureFolder);
  writeFileSync(join(site.captureFolder, 'capture.json'), '');
  renameSync(site.captureFolder, site.path('capture.replaced'));
  expect(readdirSync(site.captureFolder)).toEqual(['capture.json']);
});

test.each([
  ['the same room, after a knock', [4, 2.5, 3], ['fragile', 'furniture']],
  ['a room that lies elsewhere', [3, 4, 2.5], ['old', 'furniture']],
])('going back from %s leaves the tags that fit the room', async (_, size, names) => {
  const roomWith = (box, own, imported) =>
    withTags(
      boxRoom(box),
      [{ name: own }, { name: imported, source: 'import' }].map((tag) => ({
        ...tag,
        centre: [0, 1, 0],
        size: [1, 1, 1],
        yaw: 0,
      })),
    );
  const site = new Site(scratch());
  await site.save({ rig: RIG, room: roomWith([4, 2.5, 3], 'old', 'furniture') });
  const knocked = moveRig(RIG, fromTwist([0, 0.1, 0, 0, 0, 0]));
  await site.saveCalibration({ rig: knocked, room: roomWith(size, 'fragile', 'other') });
  await site.rollBack(1, await site.readRoom());
  expect((await site.readRoom()).tags.map(({ name }) => name)).toEqual(names);
});
