import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { rehearsalVenue } from '../server/show/game/venue.js';
import { parseLayoutText } from '../server/show/layout/layout-file.js';
import { ArrangementStore } from '../server/site/arrangement-store.js';
import { Site } from '../server/site/site.js';
import { gameRoom } from '../shared/mapping/game-room.js';
import { sampleRoom } from '../shared/room/samples.js';
import { roomlight, scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const room = sampleRoom('living-room');
const site = new Site(scratch());
const cabinet = { name: 'cabinet', on: 'against-wall', size: [0.6, 1, 0.3] };
const NOBODY = { obstacles: () => [], players: () => [], random: Math.random };
beforeAll(() => site.save({ room }));

it('places each copy, exits 0 though one is not valid, and stores the layout for games', async () => {
  const path = join(scratch(), 'My Layout.JSON');
  const items = [
    { ...cabinet, count: 2 },
    { name: 'whale', on: 'floor', size: [9, 2, 3] },
  ];
  writeFileSync(path, Buffer.from(`\uFEFF${JSON.stringify({ items }, null, 1).replaceAll('\n', '\r\n')}`, 'utf16le'));
  const { status, stdout } = await roomlight('place', path, '--site', site.folder, '--seed', '4', '--save', '--json');
  const placed = JSON.parse(stdout).items;
  expect(status).toBe(0);
  expect(placed).toMatchObject([
    { name: 'cabinet', valid: true, position: { 1: 0.5 } },
    { valid: true },
    { valid: false, reason: expect.any(String) },
  ]);
  expect(JSON.parse(JSON.stringify(gameRoom(await rehearsalVenue(site), NOBODY).layout))).toEqual(placed);
});

it('exits 2 for a faulty file', async () => {
  const path = join(scratch(), 'layout.json');
  writeFileSync(path, JSON.stringify({ items: [cabinet, { ...cabinet, name: 'safe', on: 'roof' }] }));
  const { status, stdout, stderr } = await roomlight('place', path, '--site', site.folder, '--json');
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain('item 2 ("safe"), field "on": give one of against-wall');
});

it.each([
  [{ size: [1, -1, 1] }, 'item 1 ("cabinet"), field "size": give at least'],
  [{ size: [1, '1', 1] }, 'field "size": give metres as a number'],
  [{ size: [1, 1] }, 'field "size": give [width, height, depth]'],
  [{ name: undefined }, 'item 1, field "name"'],
  [{ count: 1.5 }, 'field "count": give a whole number'],
  [{ count: 1e9 }, 'field "count": the limit is 500'],
  [{ cuont: 2 }, 'field "cuont": there is no such field'],
  [{ where: { facing: 'tv' } }, 'field "where.facing": "tv" is not an earlier item'],
  [{ children: [{ ...cabinet, name: 'cup', where: { onTopOf: 'cabinet' } }] }, 'item 1.1 ("cup"), field "on"'],
  [{ count: 100, children: [{ ...cabinet, count: 100 }] }, 'more than 500 items'],
])('refuses %j with the item and the field', (change, message) => {
  expect(() => parseLayoutText(JSON.stringify({ items: [{ ...cabinet, ...change }] }), 'layout.json')).toThrow(message);
});

it.each([
  ['{\n"items": [],\n}', 'line 3'],
  ['', 'is not JSON'],
  ['null', '"items" must be a list'],
  ['{ "items": [null] }', 'item 1'],
])('refuses the text %j', (text, message) => {
  expect(() => parseLayoutText(text, 'layout.json')).toThrow(message);
});

it('keeps what players arrange, also while its table is away', async () => {
  const store = new ArrangementStore(site);
  const occupants = { ...NOBODY, onArranged: (changed) => store.save(changed) };
  const play = async (inRoom) =>
    gameRoom({ room: inRoom, rig: null, arrangements: await store.read() }, occupants).arrangement('__proto__');
  const first = await play(room);
  first.add('vase', [-1.1, 0.42, 0.25]);
  first.move(first.add('rug', [0, 0, 0]).id, [0.5, 0, 0]);
  const withoutTable = await play(sampleRoom('bare-box'));
  expect(withoutTable.things).toMatchObject([{ kind: 'rug', position: [0.5, 0, 0] }]);
  withoutTable.remove(withoutTable.things[0].id);
  expect((await play(room)).things).toMatchObject([{ kind: 'vase' }]);
  expect(JSON.parse(readFileSync(site.path('arrangements.json'), 'utf8')).arrangements[0].things).toHaveLength(1);
});
