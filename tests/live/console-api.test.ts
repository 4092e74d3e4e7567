import { existsSync, readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Site } from '../../server/site/site.js';
import { logTail } from '../../shared/log-tail.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../harness/against-truth.js';
import { startMaster, startUnits } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { leisurely } from '../support/leisurely.js';

const NAME = '../<b>wall';
const site = new Site(scratchFolders()());
const starts = vi.spyOn(SimulatedSensor.prototype, 'start');
let [served, units] = [null, null];

const get = (path, query) => fetch(new URL(`/api/${path}?${new URLSearchParams(query)}`, served.url));
const post = (path, body = {}) =>
  fetch(new URL(`/api/${path}`, served.url), {
    method: 'POST',
    body: body instanceof Uint8Array ? body : JSON.stringify(body),
  });
const overview = async () => (await get('overview')).json();
const refusal = async (response) => [response.status, (await response.json()).error];
const streams = () => starts.mock.lastCall[0].join();
const onWall = () => units.simulation.world.patternsAt(Number.POSITIVE_INFINITY)[0];

beforeAll(async () => {
  const installation = install({ room: 'bare-box', sensor: 'kinect-v1', units: 1 });
  installation.units[0].name = NAME;
  await site.save({ rig: trueRig(installation), room: boxRoom([4.5, 2.6, 3.6]) });
  served = await startMaster(site.folder);
  units = await startUnits(installation, served, leisurely);
  await until(() => served.master.status.units[0].tracking);
});
afterAll(() => Promise.all([units, served].map((part) => part?.close())));

test('previews leave a game’s streams alone, and borrow the colour camera only while it is paused and watched', async () => {
  const preview = (stream) => get('units/preview', { sensor: NAME, stream });
  const startsBefore = starts.mock.calls.length;
  for (const stream of ['depth', 'infrared']) {
    const { channels } = await sharp(await (await preview(stream)).arrayBuffer()).stats();
    expect(channels[0].stdev).toBeGreaterThan(5);
  }
  expect(await refusal(await preview('color'))).toEqual([409, expect.stringMatching(/Pause the game/)]);
  expect(starts.mock.calls.length).toBe(startsBefore);

  await post('pause');
  const together = await Promise.all(['color', 'infrared', 'depth'].map(preview));
  expect(together.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(starts.mock.calls.slice(startsBefore).map(([each]) => each.join())).toContain('depth,color');
  await until(() => streams() === 'depth,infrared');
  await post('pause', { on: false });
  expect((await overview()).game.state).toBe('playing');
});

test('a card stays on the wall until it is taken down, or a job needs the projector', async () => {
  await post('units/show', { card: 'name', projector: NAME });
  expect([onWall().length, (await overview()).units[0].projectors[0].card]).toEqual([9, 'name']);
  await post('units/show', { card: null });
  expect(onWall()).toBeNull();
  await post('units/show', { card: 'focus' });
  await post('room/tag', { name: 'rug', surface: served.master.model.room.surfaces[0].id });
  expect((await overview()).units[0].projectors[0].card).toBe('focus');
  await served.master.runner.run('aim', async () => {});
  expect([onWall(), (await overview()).units[0].projectors[0].card]).toEqual([null, null]);
});

test('a cancelled calibration changes nothing, is no error, and the game comes back', async () => {
  const before = readFileSync(site.path('rig.json'), 'utf8');
  const calibration = post('calibrate');
  await until(async () => (await overview()).job?.fraction > 0.1);
  await post('cancel');
  expect(await refusal(await calibration)).toEqual([409, expect.stringMatching(/cancelled/)]);
  expect(await overview()).toMatchObject({ job: null, error: null, mode: 'playing' });
  expect([readFileSync(site.path('rig.json'), 'utf8'), existsSync(site.path('capture-unsolved'))]).toEqual([
    before,
    false,
  ]);
});

test('a scan with the sensor covered is refused, and the room stays', async () => {
  const { master } = served;
  const [{ room }, { installation }] = [master.model, units.simulation.world];
  units.simulation.rearrange({ ...installation, room: { ...installation.room, solids: [] } });
  expect(await refusal(await post('scan'))).toEqual([409, expect.stringMatching(/no usable depth/)]);
  units.simulation.rearrange(installation);
  expect([master.model.room === room, (await site.readRoom()).surfaces.length]).toEqual([true, 6]);
});

test('a stopped game stays stopped through the test grid and an edit', async () => {
  await post('stop');
  await post('test-grid', { on: true });
  expect((await overview()).game).toEqual({ experience: 'whack-a-mole', state: 'stopped', tool: 'test-grid' });
  await post('test-grid', { on: false });
  await post('room/untag', { name: 'rug' });
  expect([served.master.status.mode, served.master.feed.stage.experience]).toEqual(['idle', null]);
  await post('play');
  expect(served.master.status).toMatchObject({ mode: 'playing', experience: 'whack-a-mole' });
});

test('edits and an import are undone in turn, and an edit of a tag that has gone is refused', async () => {
  const { master } = served;
  const box = { centre: [0, 0.5, 0], size: [1, 1, 1] };
  const start = master.model.room;
  await post('room/tag', { name: 'fragile', ...box });
  await post('room/tag', { name: 'fragile', ...box, yaw: 1 });
  await post('room/untag', { name: 'fragile', index: 0 });
  expect(master.model.room.tags).toMatchObject([{ yaw: 1 }]);
  expect((await post('room/tag', { name: 'fragile', ...box, replace: { name: 'fragile', index: 1 } })).status).toBe(
    400,
  );

  expect((await post('room/untag', { name: 'fragile', index: 0, centre: [1, 0.5, 0] })).status).toBe(409);

  const exported = new Uint8Array(await (await get('export', { format: 'ply' })).arrayBuffer());
  expect(await (await post('import?name=my+room.PLY', exported)).json()).toEqual({ imported: 'room', notes: [] });
  expect([master.model.room.surfaces.length, master.model.room.tags.length, (await overview()).undo]).toEqual([
    6,
    1,
    'the import',
  ]);
  expect(await refusal(await post(`import?name=${encodeURIComponent('../$&.obj')}`, new Uint8Array()))).toEqual([
    400,
    '../$&.obj is empty.',
  ]);

  for (const tags of [1, 2, 1, 0]) expect((await (await post('room/undo')).json()).tags).toHaveLength(tags);
  expect(master.model.room).toBe(start);
});

test('a support bundle has no token, no user’s name as a path, and images only if asked', async () => {
  const { keys } = served.access.keyring;
  logTail.write(
    `${JSON.stringify({ level: 30, time: 0, msg: `A game printed ${keys.console} and ${keys.player}` })}\n`,
  );
  const bundle = async (query) => unzipSync(new Uint8Array(await (await get('support', query)).arrayBuffer()));
  const [plain, full] = [await bundle({}), await bundle({ images: 'true' })];
  expect(strFromU8(plain['logs/master.jsonl'])).toContain('A game printed [token] and [token]');
  expect(Object.keys(plain)).toEqual(expect.arrayContaining(['versions.json', 'rig.json', 'logs/1-_b_wall.jsonl']));
  expect(Object.keys(full).filter((name) => !(name in plain))).toEqual([
    'images/1-_b_wall-depth.jpg',
    'images/1-_b_wall-infrared.jpg',
    'room.json',
  ]);
  expect(
    Object.values(full).filter((file) => [keys.console, keys.player].some((key) => strFromU8(file).includes(key))),
  ).toEqual([]);
});

test('settings reach the units and outlast a restart, and a removed unit comes back with a rollback', async () => {
  await Promise.all([
    post('output', { brightness: 0.4 }),
    post('output', { blackout: true }),
    post('units/rename', { unit: NAME, label: ' Süd ' }),
  ]);
  expect((await post('output', { brightness: 2 })).status).toBe(400);
  const output = { brightness: 0.4, evenness: 0.25, volume: 1, blackout: true, maskFaces: false };
  await expect.poll(() => units.units[0].feed.output).toEqual(output);
  expect(await refusal(await post('units/remove', { unit: NAME }))).toEqual([
    409,
    expect.stringMatching(/Stop it first/),
  ]);

  await Promise.all([units.close(), served.close()]);
  [units, served] = [null, await startMaster(site.folder)];
  expect(await overview()).toMatchObject({ output, units: [{ name: NAME, label: 'Süd', connected: false }] });
  await post('units/remove', { unit: NAME });
  expect(await overview()).toMatchObject({ units: [], hasRig: false });
  await post('rollback');
  expect(await overview()).toMatchObject({ units: [{ name: NAME }], hasRig: true });
});
