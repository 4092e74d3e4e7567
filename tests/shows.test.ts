import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { testGame } from 'roomlight/testing';
import { expect, onTestFinished, test } from 'vitest';
import { MasterClient } from '../client/node/master/master-client.js';
import { PageServer } from '../client/node/pages/page-server.js';
import { whyUnplayable } from '../server/formats/video-codecs.js';
import { buildExperience } from '../server/show/game/experience.js';
import { loadGame } from '../server/show/game/load-game.js';
import { staticFile } from '../server/web/http/static-files.js';
import { startWebServer } from '../server/web/http/web-server.js';
import { Feed } from '../shared/protocol/feed.js';
import { SHOW_FIXTURE } from './harness/counting-film.js';
import { until } from './harness/until.js';
import { scratchFolders } from './support/cli.js';

const scratch = scratchFolders();
const play = async (folder) => testGame(await loadGame(await buildExperience(folder)));
const showWith = (scenes) => {
  const folder = scratch();
  writeFileSync(join(folder, 'show.json'), JSON.stringify({ format: 'roomlight-show', version: 1, scenes }));
  return folder;
};

test('a stored show’s scenes follow each other by time, by an action and by a touch, and the next is loaded ahead', async () => {
  const { game, advance } = await play(SHOW_FIXTURE);
  const layers = () => game.all('layer').map(({ data }) => `${data.layer.media} ${data.visit.start}`);
  expect(layers()).toEqual(['count.mp4 0', 'logo.png 0', 'level.fs null']);
  advance(11);
  expect(layers()).toEqual(['count.mp4 0', 'logo.png 0', 'level.fs 10', 'count.mp4 null', 'logo.png null']);
  advance(60);
  expect([game.state.scene, layers().length]).toEqual(['night', 3]);
  game.act('next');
  const touchAt = (position) => {
    advance(1);
    for (const phase of ['down', 'up'])
      game.touch({ id: 1, phase, by: 'touch', position, normal: [0, 1, 0], speed: 1 });
    advance(0.2);
    return game.state.scene;
  };
  expect([touchAt([0, 1.5, -1.85]), touchAt([0, 0, 0]), game.all('touch')]).toEqual(['day', 'night', []]);
});

test('staff get each file, each input of a shader, and each scene', async () => {
  const { game, advance } = await play(SHOW_FIXTURE);
  expect(game.settings).toEqual({ count: 'count.mp4', sponsor: 'logo.png', 'level.level': 0.5 });
  expect(Object.keys(game.declaration.actions)).toEqual(['next', 'day', 'night', 'level.flash']);
  game.configure({ sponsor: 'from-staff/other.png', 'level.level': 0.2 });
  game.act('level.flash');
  advance(0.1);
  expect(game.all('layer').map(({ data }) => data.layer)).toMatchObject([
    { media: 'count.mp4' },
    { inputs: { level: 0.2, flash: 1 } },
    { media: 'from-staff/other.png', scale: 0.2 },
  ]);
});

test.each([
  [{ layers: [{ on: 'wall', media: 'a.mp4', fit: 'fill' }] }, /layers\.0\.fit.*cover/],
  [{ layers: [{ on: 'wall', media: 'a.mp4', opasity: 1 }] }, /opasity/],
  [{ layers: [{ on: 'wall', media: '../a.mp4' }] }, /inside the assets folder/],
  [{ layers: [{ on: 'wall', media: 'a.pptx' }] }, /must end in one of mp4/],
  [{ layers: [], next: 'dusk' }, /no scene "dusk".*day/],
])('a mistake in show.json is named: %j', async (scene, message) => {
  await expect(buildExperience(showWith([{ name: 'day', ...scene }]))).rejects.toThrow(message);
});

test('a video is judged by its index, wherever it is cut', async () => {
  const film = readFileSync(join(SHOW_FIXTURE, 'assets/count.mp4'));
  const path = join(scratch(), 'film');
  const verdictOn = (bytes) => {
    writeFileSync(path, bytes);
    return whyUnplayable(path);
  };
  const relabelled = (from, to) => Buffer.from(film.toString('latin1').replaceAll(from, to), 'latin1');
  expect(await verdictOn(film)).toBeNull();
  expect(await verdictOn(relabelled('avc1', 'hvc1'))).toBe('its video is HEVC (H.265)');
  expect(await verdictOn(relabelled('mp4a', 'ac-3'))).toBe('its sound is Dolby Digital');
  expect(await whyUnplayable(join(SHOW_FIXTURE, 'unplayable/prores.mov'))).toBe('its video is ProRes');
  for (let size = 0; size < film.length; size += 331)
    expect(await verdictOn(film.subarray(0, size))).toMatch(/cut off|not an MP4/);
});

test('a unit passes ranges on, keeps what it has fetched while the master is away, and notices a changed file', async () => {
  const [folder, cacheFolder] = [scratch(), scratch()];
  cpSync(SHOW_FIXTURE, folder, { recursive: true });
  const experience = { folder, path: '/experience/one/' };
  const master = await startWebServer({
    host: '127.0.0.1',
    port: 0,
    respond: ({ path }) => staticFile(path, experience),
  });
  const pages = await PageServer.start({ master: new MasterClient(master.url), feed: new Feed(), cacheFolder });
  onTestFinished(() => [pages.close(), master.close()]);
  const fetched = async (file) => {
    const answer = await fetch(new URL(`/experience/one/assets/${file}`, pages.urlOf('')), {
      headers: { range: 'bytes=2-4' },
    });
    return [answer.status, answer.headers.get('content-range'), await answer.text()];
  };
  const cached = (count) =>
    until(() => readdirSync(cacheFolder).filter((name) => !name.includes('.')).length === count);
  writeFileSync(join(folder, 'assets/a.mp4'), '0123456789');
  expect(await fetched('a.mp4')).toEqual([206, 'bytes 2-4/10', '234']);
  await cached(1);
  writeFileSync(join(folder, 'assets/a.mp4'), 'abcdef');
  expect([await fetched('a.mp4'), (await fetched('b.mp4'))[0]]).toEqual([[206, 'bytes 2-4/6', 'cde'], 404]);
  await cached(2);
  master.close();
  expect(await fetched('a.mp4')).toEqual([206, 'bytes 2-4/6', 'cde']);
});
