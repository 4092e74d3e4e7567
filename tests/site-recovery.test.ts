import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Site } from '../server/site/site.js';
import { SiteModel } from '../server/site/site-model.js';
import { sampleRoom } from '../shared/room/samples.js';
import { startMaster } from './harness/live-room.js';
import { FIXTURES } from './harness/parsers.js';
import { roomlight, scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const BOX = ['--centre', '0,1,0', '--size', '1,1,1'];

/** As the first release stored it. */
function releasedSite() {
  const site = new Site(scratch());
  cpSync(join(FIXTURES, 'site'), site.folder, { recursive: true });
  return site;
}

const damage = (site, name) => writeFileSync(site.path(name), readFileSync(site.path(name)).subarray(0, 60));
const tagsOf = async (site) => (await site.readRoom()).tags.map(({ name }) => name).sort();

async function started(site) {
  const served = await startMaster(site.folder);
  onTestFinished(served.close);
  return served;
}

test.each(['settings.json', 'arrangements.json', 'confirmed-layout.json', 'secrets/access.json'])(
  'a damaged %s is set aside with an alert, and the room plays',
  async (name) => {
    const site = releasedSite();
    damage(site, name);
    const { master } = await started(site);
    expect(master.show.state).toBe('playing');
    expect(master.status.alerts).toMatchObject([{ code: 'file-damaged', message: expect.stringContaining(name) }]);
    const folder = dirname(site.path(name));
    const aside = readdirSync(folder).filter((file) => file.includes('.damaged-'));
    expect(aside.map((file) => readFileSync(join(folder, file)).length)).toEqual([60]);
  },
);

test.each([true, false])('a damaged access file lets nobody new in (with its spare: %s)', async (hasSpare) => {
  const site = releasedSite();
  await (await started(site)).close();
  damage(site, 'secrets/access.json');
  if (!hasSpare) rmSync(site.path('secrets/access-spare.json'));
  await (await started(site)).close();
  const { access, url } = await started(site);
  const { keyring } = access;
  expect([keyring.welcomes('stranger'), keyring.ownerOf('example-unit-token') !== null]).toEqual([false, hasSpare]);
  await fetch(new URL('/api/access/code', url), { method: 'POST' });
  expect(keyring.welcomes('stranger')).toBe(true);
});

test.each(['rig.json', 'room.json'])('a damaged %s names the command that recovers it, with the tags', async (name) => {
  const site = releasedSite();
  await SiteModel.edit(site.folder, (model) => model.commit(() => ({ rig: model.rig, isReplacement: true })));
  await roomlight('tag', 'fragile', ...BOX, '--site', site.folder);
  damage(site, name);
  const served = await started(site);
  expect(served.master.status.alerts).toMatchObject([
    { code: 'site-damaged', message: expect.stringMatching(/roomlight solve .*roomlight rollback --site/) },
  ]);
  await served.close();
  expect((await roomlight('rollback', '--site', site.folder)).status).toBe(0);
  expect([await tagsOf(site), (await site.readRig()).sensors.length]).toEqual([['desk', 'fragile'], 1]);
});

test('four tag commands at once lose no tag', async () => {
  const site = releasedSite();
  const names = ['e', 'f', 'g', 'h'];
  const results = await Promise.all(names.map((name) => roomlight('tag', name, ...BOX, '--site', site.folder)));
  expect([results.map(({ status }) => status), await tagsOf(site)]).toEqual([
    [0, 0, 0, 0],
    ['desk', ...names],
  ]);
});

test('rollback brings back the room that a sample replaced', async () => {
  const site = releasedSite();
  const scanned = await site.readRoom();
  await roomlight('sample', 'l-shape', '--site', site.folder);
  expect((await site.readRoom()).surfaces).not.toEqual(scanned.surfaces);
  await roomlight('rollback', '--site', site.folder);
  expect(await site.readRoom()).toEqual(scanned);
});

test.each(['rig', 'room'])('no number of imports of a %s pushes out the last real calibration', async (part) => {
  const site = releasedSite();
  const [report, room] = [await site.readReport(), await site.readRoom()];
  await SiteModel.edit(site.folder, async (model) => {
    for (let i = 0; i < 13; i++)
      await (part === 'rig' ? model.importRig(model.rig) : model.importRoom(sampleRoom('bare-box')));
    await model.rollBack(11);
  });
  expect([await site.readReport(), await site.readRoom()]).toEqual([report, room]);
});
