import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startMaster } from './harness/live-room.js';
import { roomlight, scratchFolders } from './support/cli.js';

const folder = scratchFolders();

it('tags and exports a sample room, and leaves the site alone when a file is bad', async () => {
  const site = folder();
  expect((await roomlight('sample', 'tiny-bedroom', '--site', site)).status).toBe(0);
  const tagged = await roomlight('tag', 'fragile', '--surface', 'table-1', '--site', site, '--json');
  expect(JSON.parse(tagged.stdout).tags).toMatchObject([{ name: 'fragile' }]);
  const file = join(folder(), 'my room.PLY');
  expect((await roomlight('export', '--site', site, '--format', 'ply', '--out', file)).status).toBe(0);

  const before = readFileSync(join(site, 'room.json'), 'utf8');
  writeFileSync(file, readFileSync(file).subarray(0, -20));
  expect(await roomlight('import', file, '--site', site)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cut off'),
  });
  expect(readFileSync(join(site, 'room.json'), 'utf8')).toBe(before);
});

it('tags a room through a running master, which saves it and keeps commands off its files', async () => {
  const site = folder();
  await roomlight('sample', 'bare-box', '--site', site);
  const served = await startMaster(site);
  const post = (route, body) =>
    fetch(new URL(`/api/room/${route}`, served.url), { method: 'POST', body: JSON.stringify(body) });
  try {
    expect((await post('tag', { name: 'door', centre: [0, 1, 0], size: [1, 2, 0.1] })).status).toBe(400);
    const reply = await post('tag', { name: 'door', centre: [0, 1, 1.8], size: [1, 2, 0.1] });
    expect((await reply.json()).plan.openings).toMatchObject([{ kind: 'door', source: 'tag' }]);
    expect(await roomlight('untag', 'door', '--site', site)).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/Stop it first/),
    });
    expect((await served.master.site.readRoom()).tags).toHaveLength(1);
    expect((await (await post('untag', { name: 'door' })).json()).plan.openings).toEqual([]);
  } finally {
    await served.close();
  }
});
