import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import fc from 'fast-check';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MasterClient } from '../../client/node/master/master-client.js';
import { credentialsFor, pair } from '../../client/node/master/pairing.js';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { startUnit } from '../../client/node/unit.js';
import { Site } from '../../server/site/site.js';
import { loadCertificate } from '../../server/web/access/certificate.js';
import { MAX_CONNECTIONS } from '../../server/web/http/limits.js';
import { accessRoutes } from '../../server/web/routes/access.js';
import { ROUTES } from '../../server/web/routes/respond.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { downstreamSchema, PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import { decode, encode, REFUSED } from '../../shared/protocol/wire.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { silentLog, startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { SEEDED } from '../support/arbitraries.js';
import { roomlight, scratchFolders, startRoomlight } from '../support/cli.js';
import { newPage } from '../support/pages.js';

const scratch = scratchFolders();
const logged = [];
const log = pino({ level: 'trace' }, { write: (line) => logged.push(line) });

async function masterWith(options) {
  const folder = scratch();
  await new Site(folder).save({ room: boxRoom([4, 2.5, 3]) });
  return { folder, ...(await startMaster(folder, { log, ...options })) };
}

async function statusOf(url, route, headers = {}, body = undefined) {
  const [method, path] = route.split(' ');
  const call = request({ host: url.hostname, port: url.port, method, path, headers, agent: false });
  return (await once(call.end(body), 'response'))[0].resume().statusCode;
}

const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});

async function greet(url, token, hello) {
  const socket = new MasterClient(url, { token }).openSocket(() => {});
  const received = [];
  socket.on('message', (data) => received.push(decode(downstreamSchema, data)));
  const closed = once(socket, 'close').then(([code, reason]) => [code, String(reason)]);
  await once(socket, 'open');
  socket.send(encode({ type: 'hello', version: PROTOCOL_VERSION, sensors: [], projectors: [], ...hello }));
  return { socket, received, closed };
}

describe('a master that asks everyone for a token', () => {
  let served = null;
  const tokens = {};
  const pairAs = async (name) => (await pair(served.url, name, served.access.pairing.openCode())).token;

  beforeAll(async () => {
    served = await masterWith({ requireToken: true });
    const { console, player } = served.access.keyring.keys;
    Object.assign(tokens, { console, player, unit: await pairAs('left'), stranger: undefined });
  });
  afterAll(() => served.close());

  test.each([
    ['stranger', 401, ['GET /healthz', 'GET /sign-in', 'POST /api/pair', 'POST /api/session']],
    ['player', 403, ['GET /healthz', 'GET /sign-in', 'POST /api/pair', 'POST /api/session', 'GET /api/session']],
    ['unit', 403, ['GET /healthz', 'GET /sign-in', 'POST /api/pair', 'POST /api/session', 'GET /api/session']],
  ])('every route is closed to a %s, but for a few', async (role, refusal, open) => {
    const answered = [];
    for (const route of ['GET /', 'GET /not/yet/made', ...Object.keys({ ...ROUTES, ...accessRoutes(served.access) })]) {
      const ask = async () => {
        const status = await statusOf(served.url, route, bearer(tokens[role]));
        return status !== 429 && status;
      };
      if ((await until(ask)) !== refusal) answered.push(route);
    }
    expect(answered.sort()).toEqual(open.sort());
  });

  test('a unit gets the experience’s files, and a player does not', async () => {
    const view = `GET ${served.master.show.experience.path}view.js`;
    expect(await statusOf(served.url, view, bearer(tokens.unit))).toBe(200);
    expect(await statusOf(served.url, view, bearer(tokens.player))).toBe(403);
    expect(await statusOf(served.url, 'GET /app/../report', bearer(tokens.unit))).toBe(404);
  });

  test.each([
    ['unit', { role: 'unit', name: 'right' }, /another unit/],
    ['unit', { role: 'unit', name: 'left', projectors: [{ name: 'right', width: 8, height: 8 }] }, /bear its name/],
    ['unit', { role: 'viewer' }, /cannot join as a viewer/],
    ['player', { role: 'unit', name: 'left' }, /cannot join as a unit/],
  ])('a %s’s token does not pass for %j', async (role, hello, reason) => {
    expect(await (await greet(served.url, tokens[role], hello)).closed).toEqual([
      REFUSED,
      expect.stringMatching(reason),
    ]);
  });

  test('a player learns nothing of the room, and sends nothing but controller input', async () => {
    const { socket, received, closed } = await greet(served.url, tokens.player, { role: 'viewer' });
    socket.send(encode({ type: 'controller', slot: 0, reading: { axes: [], buttons: [1] } }));
    socket.send(encode({ type: 'resync' }));
    await until(() => received.filter(({ type }) => type === 'status').length > 2);
    expect(received.filter(({ stage, players, entities }) => stage || players?.length || entities)).toEqual([]);
    expect(received.at(-1).status).toMatchObject({ mode: 'playing', units: [] });
    socket.send(encode({ type: 'result', id: 0, value: null }));
    expect(await closed).toEqual([REFUSED, expect.stringMatching(/only send controller/)]);
  });

  test('a message that is too large, and too many of them, close the socket', async () => {
    const large = await greet(served.url, tokens.player, { role: 'viewer' });
    large.socket.send(new Uint8Array(2000));
    expect((await large.closed)[0]).toBe(1009);
    const hasty = await greet(served.url, tokens.player, { role: 'viewer' });
    for (let i = 0; i < 20_000; i++) hasty.socket.send(encode({ type: 'controller', slot: 0, reading: null }));
    expect([REFUSED, 1006]).toContain((await hasty.closed)[0]);
    expect(await statusOf(served.url, 'POST /api/play', bearer(tokens.console), ' '.repeat(70_000))).toBe(413);
  });

  test('a code is taken as people type it, and a wrong one is not', async () => {
    const code = served.access.pairing.openCode();
    await pair(served.url, 'typed', ` ${code.toLowerCase().replaceAll('-', '').replaceAll('0', 'o')}\n`);
    await expect(pair(served.url, 'typed', 'AAAA-AAAA-AAAA')).rejects.toThrow(/wrong or has lapsed/);
  });

  test('a revoked unit is cut off and stays out, and a connected one cannot be displaced', async () => {
    const token = await pairAs('stolen');
    const { received, closed } = await greet(served.url, token, { role: 'unit', name: 'stolen' });
    await until(() => received.length > 0);
    await expect(pairAs('stolen')).rejects.toThrow(/already connected/);
    const link = JSON.parse((await roomlight('link', '--site', served.folder, '--json')).stdout).links[0];
    expect(await roomlight('revoke', 'stolen', '--master', served.url.href, '--token', link)).toMatchObject({
      status: 0,
    });
    expect(await closed).toEqual([REFUSED, expect.stringMatching(/withdrawn/)]);
    expect(await statusOf(served.url, 'GET /api/session', bearer(token))).toBe(401);
    expect(await roomlight('status', '--master', served.url.href)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--token/),
    });
  });

  test('a browser signs in by a link, and its pages, fetches and sockets then work', async () => {
    const browser = await launchHeadless();
    onTestFinished(() => browser.close());
    const page = await newPage(browser);
    await page.goto(`${served.url.origin}/sign-in#${tokens.player}`);
    await page.getByText('Connected, playing whack-a-mole').waitFor();
    expect(await page.evaluate(() => [location.hash, document.cookie])).toEqual(['', '']);
    expect(await page.evaluate(async () => (await fetch('/api/status')).status)).toBe(403);

    await page.context().clearCookies();
    await page.goto(`${served.url.origin}/api/status`);
    await page.getByLabel('Link or token').fill(tokens.console);
    await page.keyboard.press('Enter');
    await page.getByText('"mode"').waitFor();
  });

  test('a stranger’s flood is refused, and keeps nobody else out', async () => {
    const statuses = await Promise.all(Array.from({ length: 150 }, () => statusOf(served.url, 'POST /api/pair')));
    expect(statuses).toContain(429);
    expect(await statusOf(served.url, 'GET /api/status', bearer(tokens.console))).toBe(200);
  });

  test('tokens are in a file that only its owner reads, and in no log', () => {
    const path = join(served.folder, 'secrets/access.json');
    expect(statSync(path).mode & 0o077).toBe(0);
    expect(readFileSync(path, 'utf8')).not.toContain(tokens.unit);
    expect(logged.join()).toMatch(/was paired/);
    for (const role of ['console', 'player', 'unit']) expect(logged.join()).not.toContain(tokens[role]);
  });
});

test('no body makes a route fail as a bug would', async () => {
  const served = await masterWith({});
  onTestFinished(() => served.close());
  const routes = Object.keys({ ...ROUTES, ...accessRoutes(served.access) }).filter((route) => route.startsWith('POST'));
  const fields = fc.constantFrom(
    'name',
    'unit',
    'index',
    'point',
    'on',
    'steps',
    'experience',
    'file',
    'token',
    'seed',
  );
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('\0', '__proto__', -1, 2 ** 53, [0, 1e300, 0]),
  );
  const bodies = fc.oneof(
    fc.json({ maxDepth: 1 }),
    fc.string(),
    fc.dictionary(fields, values, { minKeys: 2 }).map((body) => JSON.stringify(body)),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...routes), bodies, async (route, body) => {
      expect(await statusOf(served.url, route, {}, body)).toBeLessThan(500);
    }),
    SEEDED,
  );
});

const ownAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ family, internal }) => family === 'IPv4' && !internal)?.address;

test.skipIf(!ownAddress)('off loopback a token is needed, and on it none, unless a proxy speaks', async () => {
  const served = await masterWith({ host: '0.0.0.0' });
  onTestFinished(() => served.close());
  const outside = new URL(`http://${ownAddress}:${served.url.port}`);
  const owner = bearer(served.access.keyring.keys.console);
  expect(await statusOf(served.url, 'GET /api/status')).toBe(200);
  expect(await statusOf(served.url, 'GET /api/status', { 'x-forwarded-for': '192.0.2.7' })).toBe(401);
  expect(await statusOf(outside, 'GET /api/status')).toBe(401);
  expect(await statusOf(outside, 'GET /api/status', { host: served.url.host })).toBe(401);
  expect(await statusOf(outside, 'GET /api/status', owner)).toBe(200);
  expect(await statusOf(outside, 'GET /api/status', { ...owner, host: 'rebound.example' })).toBe(403);
  expect(await statusOf(outside, 'GET /api/status', { ...owner, origin: 'http://other.example' })).toBe(403);

  const sockets = Array.from({ length: MAX_CONNECTIONS.perAddress + 10 }, () =>
    connect(outside.port, ownAddress).on('error', () => {}),
  );
  await until(() => sockets.filter((socket) => socket.resume().destroyed).length >= 10);
  expect(await statusOf(served.url, 'GET /api/status')).toBe(200);
  for (const socket of sockets) socket.destroy();
});

describe('over TLS', () => {
  let served = null;
  let url = null;
  const pairingFile = join(scratch(), 'code');

  beforeAll(async () => {
    served = await masterWith({ requireToken: true, tls: true, pairingFile });
    url = new URL(`https://${served.url.host}`);
  });
  afterAll(() => served.close());

  test('a unit pairs from a shared file, pins the master, and relays its pages', async () => {
    const options = { masterUrl: url, name: 'left', stateFolder: scratch(), clock, log: silentLog };
    await credentialsFor({ ...options, pairingFile });
    const [kept] = readdirSync(options.stateFolder);
    expect(statSync(join(options.stateFolder, kept)).mode & 0o077).toBe(0);
    const credentials = await credentialsFor(options);
    expect(credentials.fingerprint).toBe(served.access.certificate.fingerprint);
    const unit = await startUnit({ ...options, credentials, sensors: [], projectors: [] });
    onTestFinished(() => unit.close());
    const { experience } = await until(() => unit.feed.stage);
    expect((await fetch(new URL(`${experience.path}view.js`, unit.pageUrl('left')))).status).toBe(200);

    await expect(new MasterClient(served.url, credentials).ask('/api/session')).rejects.toThrow(/needs a valid token/);
    await served.access.keyring.revoke('left');
    await expect(credentialsFor({ ...options, pairingFile })).rejects.toThrow(/wrong or has lapsed/);
  });

  test('whoever sits in between gets no token, and cannot pair', async () => {
    const heard = [];
    const between = createTlsServer(await loadCertificate(new Site(scratch()), true), (socket) => {
      socket.on('error', () => {}).on('data', (chunk) => heard.push(chunk));
      socket.pipe(connect(url.port, url.hostname).on('error', () => {})).pipe(socket);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => between.close());
    await once(between, 'listening');
    const detour = new URL(`https://127.0.0.1:${between.address().port}`);
    const { console: token, fingerprint } = served.access.keyring.keys;
    await expect(new MasterClient(detour, { token, fingerprint }).ask('/api/status')).rejects.toThrow(/pinned/);
    expect(heard).toEqual([]);
    await expect(pair(detour, 'right', served.access.pairing.openCode())).rejects.toThrow(/wrong or has lapsed/);
  });

  test('the commands pair a unit, which then needs no code', async () => {
    const { console: token, fingerprint } = served.access.keyring.keys;
    const code = (await roomlight('pair', '--master', url.href, '--token', token, '--fingerprint', fingerprint)).stdout;
    const state = scratch();
    const flags = ['unit', '--master', url.href, '--name', 'a/b', '--state', state, '--display', 'sim:1'];
    expect(await roomlight(...flags, '--pair', 'AAAA-AAAA-AAAA')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/wrong or has lapsed/),
    });
    const { child, closed } = startRoomlight([...flags, '--pair', code]);
    await until(() => readdirSync(state).some((file) => file.endsWith('.json')));
    child.kill();
    await closed;
    const credentials = await credentialsFor({
      masterUrl: url,
      name: 'a/b',
      stateFolder: state,
      clock,
      log: silentLog,
    });
    expect(await new MasterClient(url, credentials).ask('/api/session')).toEqual({ role: 'unit', name: 'a/b' });
  });
});
