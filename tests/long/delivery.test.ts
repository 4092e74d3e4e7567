import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MasterClient } from '../../client/node/master/master-client.js';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { PACKAGE_ROOT } from '../../server/package-paths.js';
import { Site } from '../../server/site/site.js';
import { packageHead } from '../../shared/protocol/library.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { startMaster } from '../harness/live-room.js';
import { until } from '../harness/until.js';
import { seriousViolations } from '../support/accessibility.js';
import { roomlight, scratchFolders, startRoomlight } from '../support/cli.js';
import { newPage } from '../support/pages.js';

const scratch = scratchFolders();
const PICTURE = await sharp({ create: { width: 8, height: 8, channels: 3, background: '#f00' } })
  .png()
  .toBuffer();

const gymFiles = (bonus = 0) => ({
  'game.ts': `import { defineGame } from 'roomlight/game';
    import { points } from 'scoring';
    export default defineGame({
      title: 'Völkerball <b>', language: 'de', words: { stop: 'Anhalten' },
      state: {}, kinds: {}, saved: { scores: [] },
      settings: {
        level: { type: 'choice', label: 'Stufe', options: ['easy', 'hard'], labels: { hard: 'Schwer' } },
        logo: { type: 'file', accept: ['png'] },
      },
      actions: { finish: { label: 'Runde beenden', run(game) { game.saved.scores.push(points(game.settings.level) + ${bonus}); } } },
    });`,
  'node_modules/scoring/package.json': '{ "name": "scoring", "main": "index.js" }',
  'node_modules/scoring/index.js': "exports.points = (level) => (level === 'hard' ? 30 : 10);",
  'assets/sounds/whistle ü.txt': 'peep',
  'picture.png': PICTURE,
});

function folderWith(files, name = 'Gym ü') {
  const folder = join(scratch(), name);
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

async function siteWithRoom() {
  const site = new Site(scratch());
  await site.save({ room: boxRoom([5, 2.5, 4]) });
  return site;
}

let browser = null;
beforeAll(async () => {
  browser = await launchHeadless();
});
afterAll(() => browser.close());

test('a game is installed, run by staff, and found again after a kill', async () => {
  const site = await siteWithRoom();
  let port = '0';
  const start = async () => {
    const env = { ...process.env, ROOMLIGHT_LOG: 'info' };
    const master = startRoomlight(['master', '--site', site.folder, '--port', port, '--require-token'], { env });
    onTestFinished(() => master.child.kill('SIGKILL'));
    port = await until(() => master.output.stderr.match(/is at http:\/\/127\.0\.0\.1:(\d+)/)?.[1]);
    return master;
  };
  const first = await start();
  const url = new URL(`http://127.0.0.1:${port}`);
  const { console: token } = JSON.parse(readFileSync(site.path('secrets/access.json'), 'utf8'));
  const staff = JSON.parse((await roomlight('link', '--staff', '--site', site.folder, '--json')).stdout);
  const folder = folderWith(gymFiles());
  const installed = await roomlight('install', folder, '--master', url.href, '--token', token, '--json');
  expect([installed.status, JSON.parse(installed.stdout)]).toMatchObject([0, { name: 'Gym ü', previous: null }]);
  rmSync(folder, { recursive: true });

  const page = await newPage(browser, { viewport: { width: 390, height: 844 } });
  const press = (name) => page.getByRole('button', { name }).click();
  await page.goto(staff.links[0]);
  await press('Völkerball <b>');
  await page.getByRole('radio', { name: 'Schwer' }).click();
  await expect.poll(() => page.getByRole('radio', { name: 'Schwer' }).isChecked()).toBe(true);
  const client = new MasterClient(url, { token: staff.token });
  await until(async () => (await client.ask('/api/controls')).settings.level === 'hard');
  await Promise.all([page.waitForResponse('**/api/controls'), press('Runde beenden')]);
  expect([await page.getAttribute('html', 'lang'), await page.getByText('Anhalten').count()]).toEqual(['de', 1]);
  expect(await seriousViolations(page)).toEqual([]);
  for (const state of ['visible', 'hidden']) {
    await page.locator('.output button:not([aria-disabled=true])').click();
    await page.getByText('Blackout is on').waitFor({ state });
  }
  await page.close();

  first.child.kill('SIGKILL');
  await first.closed;
  await start();
  expect(await client.ask('/api/controls', { action: 'finish' })).toMatchObject({
    experience: 'Gym ü',
    settings: { level: 'hard' },
    actions: ['finish'],
    saved: { scores: [30, 30] },
  });

  const statusOf = async (route, body = {}) => {
    const [method, path] = route.split(' ');
    const headers = { authorization: `Bearer ${staff.token}` };
    return (await fetch(new URL(path, url), { method, headers, body: method === 'POST' ? JSON.stringify(body) : null }))
      .status;
  };
  // The reference is tested to have every route.
  const routes = readFileSync(join(PACKAGE_ROOT, 'docs/http.md'), 'utf8').match(/(?<=^\| `)(GET|POST) [^`]+/gm);
  const others = ['GET /', 'GET /ws', 'GET /console', 'GET /app/console.html', 'GET /app/controller.html'];
  const open = [];
  for (const route of [...routes.filter((each) => each !== 'POST /api/play'), ...others])
    if ((await statusOf(route)) !== 403) open.push(route.replace('/api/', ''));
  expect(open.sort().join(', ')).toBe(
    'GET /healthz, GET /sign-in, GET /staff, GET controls, GET experiences, GET experiences/picture, GET output, ' +
      'GET session, GET staff, POST controls, POST controls/file, POST output, POST pair, POST session, POST stop',
  );
  for (const experience of [join(PACKAGE_ROOT, 'docs/first-game'), 'test-grid'])
    expect(await statusOf('POST /api/play', { experience })).toBe(403);
  expect(await statusOf('POST /api/output', { maskFaces: false })).toBe(403);
});

describe('a library', () => {
  let served = null;
  let client = null;
  const post = async (path, body) => {
    const response = await fetch(new URL(path, served.url), { method: 'POST', body });
    return { status: response.status, ...(await response.json()) };
  };
  const packed = (files, name = 'gym') => {
    const parts = Object.entries(files).map(([path, contents]) => [path, Buffer.from(contents)]);
    const listed = parts.map(([path, bytes]) => ({
      path,
      size: bytes.length,
      sha256: createHash('sha256').update(bytes).digest('hex'),
    }));
    return Buffer.concat([Buffer.from(packageHead(name, listed)), ...parts.map(([, bytes]) => bytes)]);
  };
  const finish = async () => (await client.ask('/api/controls', { action: 'finish' })).saved.scores;
  const asset = (path, headers) =>
    fetch(new URL(`${served.master.show.experience.path}assets/${path}`, served.url), { headers });
  const onDisk = () => readdirSync(served.master.site.path('library'));

  beforeAll(async () => {
    served = await startMaster((await siteWithRoom()).folder, { experience: 'test-grid' });
    client = new MasterClient(served.url);
  });
  afterAll(() => served.close());

  test('takes a folder from the console, with its libraries, assets and picture', async () => {
    const page = await newPage(browser);
    await page.goto(new URL('/#library', served.url).href);
    await page.getByLabel('Install a folder').setInputFiles(folderWith(gymFiles(), 'gym'));
    await page.getByRole('button', { name: 'Play Völkerball' }).click();
    await page.getByText('Playing', { exact: true }).waitFor();
    expect(await page.locator('.installed img').evaluate((image) => image.naturalWidth)).toBe(640);
    expect(await seriousViolations(page)).toEqual([]);
    await page.close();
    expect(await finish()).toEqual([10]);
    expect(await (await asset('sounds/whistle ü.txt')).text()).toBe('peep');
    const part = await asset('sounds/whistle ü.txt', { range: 'bytes=1-2' });
    expect([part.status, await part.text()]).toEqual([206, 'ee']);
  });

  test('is not changed by a bad or cut-off upload', async () => {
    const [before, good] = [onDisk(), packed({ ...gymFiles(5), 'assets/film.mp4': randomBytes(3e6) })];
    const withGame = (text) => packed({ 'game.ts': text });
    const refusals = [
      [Buffer.from('PK\x03\x04 a zip'), /not a package/],
      [good.subarray(0, -1), /cut off in assets\/film.mp4/],
      [Buffer.concat([good.subarray(0, -1), Buffer.from([~good.at(-1)])]), /damaged in assets\/film.mp4/],
      [packed({ '../game.ts': '' }), /Rename it/],
      [packed(gymFiles(), 'traps'), /built in/],
      [Buffer.concat([packed(gymFiles(), '..'), good]), /cannot be called/],
      [packed({ 'notes.txt': '' }), /^gym is not an experience/],
      [withGame("import 'not-there';"), /^gym\/game.ts:1: Could not resolve/],
      [
        withGame("export default { state: {}, kinds: {},\n start() { throw new Error('Oops'); } };"),
        /start: gym\/game.ts:2: Oops/,
      ],
    ];
    for (const [body, error] of refusals)
      expect(await post('/api/library/install', body)).toEqual({ status: 400, error: expect.stringMatching(error) });
    const cut = request(new URL('/api/library/install', served.url), {
      method: 'POST',
      headers: { 'content-length': good.length },
    });
    cut.on('error', () => {}).write(good.subarray(0, 1e6));
    await until(() => onDisk().length > before.length);
    cut.destroy();
    await expect.poll(onDisk).toEqual(before);
    expect(await finish()).toEqual([10, 10]);
  });

  test('keeps saved data through an update, a revert and a switch of game', async () => {
    expect((await post('/api/library/install', packed(gymFiles(5)))).installed).toMatchObject([
      { current: { number: 2 }, previous: { number: 1 } },
    ]);
    expect(await finish()).toEqual([10, 10, 15]);
    await client.ask('/api/play', { experience: 'test-grid' });
    expect((await client.ask('/api/library/revert', { name: 'gym' })).installed).toMatchObject([
      { current: { number: 1 }, previous: { number: 2 } },
    ]);
    await client.ask('/api/play', { experience: 'gym' });
    expect(await finish()).toEqual([10, 10, 15, 10]);
  });

  test('refuses controls that do not fit, and takes a file for a setting', async () => {
    const change = (body) => post('/api/controls', JSON.stringify(body));
    expect(await change({ settings: { level: 'hard' }, action: 'toString' })).toMatchObject({
      status: 400,
      error: /no action/,
    });
    expect((await change({ settings: { level: 3 } })).error).toBe('"level" must be one of easy, hard, not 3.');
    expect((await change({ settings: { logo: '../installed.json' } })).status).toBe(400);
    expect((await post('/api/controls/file?setting=logo&name=page.html', 'x')).error).toMatch(/must be one of: png/);
    const upload = async () => (await post('/api/controls/file?setting=logo&name=../Wappen ö.PNG', PICTURE)).settings;
    const [replaced, { logo, level }] = [await upload(), await upload()];
    expect([level, Buffer.from(await (await asset(logo)).arrayBuffer())]).toEqual(['easy', PICTURE]);
    expect((await asset(replaced.logo)).status).toBe(404);
  });

  test('stops what it removes, and forgets scores only when told to', async () => {
    await client.ask('/api/stop', {});
    expect(await post('/api/controls', '{ "action": "finish" }')).toMatchObject({ status: 409 });
    expect((await served.master.memories.of('gym')).kept.saved.scores).toHaveLength(4);
    await client.ask('/api/library/forget', { name: 'gym' });
    expect(await client.ask('/api/controls')).toMatchObject({ settings: { logo: '' }, saved: {} });
    expect(await client.ask('/api/library/remove', { name: 'gym' })).toEqual({ name: 'gym', installed: [] });
    expect([onDisk(), served.master.show.state, served.master.status.alerts]).toEqual([[], 'stopped', []]);
  });
});
