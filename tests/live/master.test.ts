import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { startUnit } from '../../client/node/unit.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { encode, REFUSED } from '../../shared/protocol/wire.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { install } from '../../simulator/installation.js';
import { silentLog, startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { roomlight, scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();
const folder = scratch();
let served = null;

beforeAll(async () => {
  await new Site(folder).save({ room: boxRoom([4, 2.5, 3]) });
  served = await startMaster(folder);
});
afterAll(() => served.close());

const connect = (options) => new WebSocket(`ws://${served.url.host}/ws`, options);
const statusOf = async (path, headers) =>
  (await once(get({ host: served.url.hostname, port: served.url.port, path, headers }), 'response'))[0].resume()
    .statusCode;
const hello = (fields) =>
  encode({ type: 'hello', version: 1, role: 'unit', name: 'a', sensors: [], projectors: [], ...fields });
const joinAs = (name) => startUnit({ masterUrl: served.url, name, sensors: [], projectors: [], clock, log: silentLog });

test('a foreign page gets neither HTTP nor a socket', async () => {
  expect(await statusOf('/api/status', { origin: served.url.origin })).toBe(200);
  expect(await statusOf('/api/status', { origin: 'http://example.test' })).toBe(403);
  expect(await statusOf('/api/status', { host: 'example.test' })).toBe(403);
  expect((await once(connect({ origin: 'http://example.test' }), 'error'))[0].message).toMatch(/403/);
});

test('nothing outside the pages and the assets is served', async () => {
  expect(await statusOf('/app/projector.html')).toBe(200);
  for (const path of [
    '/app/../../package.json',
    '/app/..%2f..%2fpackage.json',
    `${served.master.show.experience.path}assets/../game.ts`,
    '/app/%',
  ]) {
    expect(await statusOf(path)).toBe(404);
  }
});

const brokenLens = factoryData(install().units[0].sensor);
brokenLens.model.depthLens.fx = Number.NaN;

test.each([
  ['is not a message', 'hello?', /Unreadable/],
  ['has another version', hello({ version: 2 }), /version 2/],
  ['has a lens that is not finite', hello({ sensors: [{ name: 'a', info: brokenLens }] }), /depthLens\.fx/],
])('a greeting that %s is refused with the reason, and play goes on', async (_, greeting, reason) => {
  const socket = connect();
  await once(socket, 'open');
  socket.send(greeting);
  const [code, text] = await once(socket, 'close');
  expect([code, String(text)]).toEqual([REFUSED, expect.stringMatching(reason)]);
  expect(served.master.status.mode).toBe('playing');
});

test('a unit’s name stays text on the page', async () => {
  const unit = await joinAs('<b>$&</b>');
  await until(() => unit.feed.stage);
  expect(await (await fetch(served.url)).text()).toContain('<li>&#60;b&#62;$&#38;&#60;/b&#62;</li>');
  await unit.close();
});

test('a unit comes back by itself after the master restarts, and has its state again', async () => {
  const unit = await joinAs('survivor');
  await until(() => unit.feed.game.entities.size > 0);
  await served.close();
  served = await startMaster(folder, { port: Number(served.url.port), seed: 2 });
  const both = await until(() => {
    const [copy, original] = [unit.feed, served.master.feed].map(({ game }) => game.snapshot());
    return copy.epoch === original.epoch && copy.revision === original.revision && [copy, original];
  });
  expect(both[0]).toEqual(both[1]);
  await unit.close();
  await until(() => !served.master.status.units[0].connected);
  expect(JSON.parse((await roomlight('status', '--master', served.url.href, '--json')).stdout).units).toMatchObject([
    { name: 'survivor', connected: false },
  ]);
});

test('status says when blackout is why the room is dark', async () => {
  const statusWith = async (blackout) => {
    await fetch(new URL('/api/output', served.url), { method: 'POST', body: JSON.stringify({ blackout }) });
    return (await roomlight('status', '--master', served.url.href)).stdout;
  };
  expect(await statusWith(true)).toMatch(/Blackout is on/);
  expect(await statusWith(false)).not.toMatch(/Blackout/);
});

test('a game that does not build, or throws, is named and does not take the master down', async () => {
  const game = join(scratch(), 'my game');
  mkdirSync(game);
  const play = (source) => {
    writeFileSync(join(game, 'game.ts'), `import { defineGame } from 'roomlight/game';\n${source}`);
    return roomlight('play', game, '--master', served.url.href);
  };
  expect(await play('export default defineGame({')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/game\.ts:2/),
  });
  expect(served.master.status).toMatchObject({ mode: 'playing', experience: 'whack-a-mole' });
  expect(
    await play('export default defineGame({ state: {}, kinds: {}, tick() { throw new Error("oops"); } });'),
  ).toMatchObject({ status: 2, stderr: expect.stringMatching(/oops/) });
  expect(await play('export default defineGame({ state: { level: 7 }, kinds: {} });')).toMatchObject({ status: 0 });
  expect(served.master.feed.game.state).toEqual({ level: 7 });
});

test.each([
  [() => ['calibrate', '--master', served.url.href], 3, /No connected unit/],
  [() => ['master', '--site', scratch(), '--port', served.url.port], 2, /is taken/],
  [() => ['master', '--site', scratch(), '--host', ''], 2, /must not be empty/],
  [() => ['room', '--site', scratch()], 2, /has no room/],
  [() => ['solve', scratch(), '--site', scratch()], 2, /is not a capture/],
  [() => ['demo', '--units', '7'], 2, /from 1 to 6/],
  [() => ['demo', '--room', 'castle'], 2, /living-room/],
])('command %# exits with its status and the cause', async (args, status, cause) => {
  expect(await roomlight(...args())).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(cause) });
});

test('a calibration or a scan that cannot begin leaves the game alone', async () => {
  const { master } = served;
  const before = master.runner.interruptions;
  await expect(master.jobs.calibrate()).rejects.toThrow(/No connected unit/);
  await expect(master.jobs.scan()).rejects.toThrow(/not been calibrated/);
  expect([master.runner.interruptions, master.status.mode]).toEqual([before, 'playing']);
});
