// A master and two units play one large film, and two real projector pages say which frame they drew when.
import { execFile } from 'node:child_process';
import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { launchHeadless } from '../../../client/node/pages/chromium.js';
import { startUnit } from '../../../client/node/unit.js';
import { Site } from '../../../server/site/site.js';
import { systemClock as clock } from '../../../shared/devices/clock.js';
import { maxBy, median } from '../../../shared/math/statistics.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { boxRoom } from '../../../shared/room/box-room.js';
import { COUNTING_FILM, frameNumberOf, SHOW_FIXTURE } from '../../../tests/harness/counting-film.js';
import { silentLog } from '../../../tests/harness/live-room.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { memoryOf } from '../../../tests/harness/memory.js';
import { ProcessRoom } from '../../../tests/harness/process-room.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { until } from '../../../tests/harness/until.js';

const SECONDS = Number(process.env.ROOMLIGHT_VIDEO_SECONDS ?? 600);
/** The counting film, over and over. Filler makes it 2 GB at a usual rate, though its picture is tiny. */
const LONG_FILM = { seconds: 3.5 * SECONDS, bitsPerSecond: 8e6 };
const WINDOW_SECONDS = 20;
const CATCH_UP_SECONDS = 3;
/** Two drawings count as simultaneous within half a refresh. */
const TOGETHER_MS = 8;
const SIZE = { width: 64, height: 32 };
const COUNT = join(SHOW_FIXTURE, 'assets/count.mp4');
const NAMES = ['left', 'right'];

/** From the bottom of the wall up. The first loops every four seconds. */
const FILMS = ['count.mp4', 'long.mp4'];

type Sample = [wallMs: number, frames: number[]];

/** Both see just the whole of the far wall. */
const RIG: Rig = {
  sensors: [],
  projectors: NAMES.map((name) => ({
    name,
    unit: name,
    lens: { ...SIZE, fx: 32, fy: 32, cx: 31.5, cy: 15.5, k1: 0, k2: 0 },
    worldFromProjector: { rotation: [1, 0, 0, 0, -1, 0, 0, 0, -1], translation: [0, 1, 0] },
  })),
};

async function makeFilm(path: string): Promise<void> {
  const { seconds, bitsPerSecond } = LONG_FILM;
  const ffmpeg = (...flags: string[]): Promise<unknown> => promisify(execFile)('ffmpeg', ['-v', 'error', ...flags]);
  const rate = ['-b:v', '-minrate', '-maxrate', '-bufsize'].flatMap((flag) => [flag, `${bitsPerSecond}`]);
  const piece = `${path}.piece.mp4`;
  await ffmpeg('-i', COUNT, '-an', '-g', '30', '-bf', '0', '-x264-params', 'filler=1', ...rate, piece);
  await ffmpeg(
    '-stream_loop',
    '-1',
    '-i',
    piece,
    '-f',
    'lavfi',
    '-i',
    'sine=r=8000',
    '-c:v',
    'copy',
    '-t',
    `${seconds}`,
    path,
  );
}

/** Reads the picture just after each time that the page has drawn it. */
async function samplesOf(page: Page, seconds: number): Promise<Sample[]> {
  const rows = await page.evaluate(
    async ({ ms, width, height }) => {
      const gl = (document.getElementById('game') as HTMLCanvasElement).getContext('webgl2') as WebGL2RenderingContext;
      const found: [number, number[]][] = [];
      // Without a GPU a drawing can take several frames of the film, so it counts from when the page took its frame.
      let takenAt = 0;
      const { texImage2D } = Object.getPrototypeOf(gl);
      gl.texImage2D = (...given: unknown[]) => {
        if (given.at(-1) instanceof HTMLVideoElement) takenAt ||= Date.now();
        texImage2D.apply(gl, given);
      };
      for (const end = performance.now() + ms; performance.now() < end; ) {
        await new Promise(requestAnimationFrame);
        const [at, row] = [takenAt || Date.now(), new Uint8Array(8 * width)];
        takenAt = 0;
        for (const i of [0, 1])
          gl.readPixels(0, (0.25 + i / 2) * height, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, row, 4 * i * width);
        found.push([at, [...row.filter((_, i) => i % 4 === 0)]]);
      }
      return found;
    },
    { ms: 1000 * seconds, ...SIZE },
  );
  // The two share the wall's light, so white is at about three quarters of the signal.
  return rows.map(([at, row]) => [
    at,
    FILMS.map((_, i) => frameNumberOf((across) => row[Math.floor((i + across) * SIZE.width)])),
  ]);
}

async function agreement(when: string, pages: Page[]): Promise<Figure[]> {
  const [left, right] = await Promise.all(pages.map((page) => samplesOf(page, WINDOW_SECONDS)));
  const { frames } = COUNTING_FILM;
  const pairs = left
    .map((sample) => [sample, maxBy(right, ([time]) => -Math.abs(time - sample[0])) as Sample])
    .filter(([[at], [otherAt]]) => Math.abs(otherAt - at) <= TOGETHER_MS);
  const intervals = left.slice(1).map(([at], i) => at - left[i][0]);
  return FILMS.map((film, i) => {
    const gaps = pairs.map(([[, a], [, b]]) => Math.abs(((a[i] - b[i] + 1.5 * frames) % frames) - frames / 2));
    const seen = new Set(left.map(([, numbers]) => numbers[i])).size;
    return {
      name: `${when}, ${film}`,
      value: (100 * gaps.filter((gap) => gap <= 1).length) / gaps.length,
      unit: '% within one frame',
      note: `of ${gaps.length} pairs; worst ${Math.max(...gaps)}; ${seen} of ${frames} numbers seen; a drawing every ${median(intervals)} ms`,
    };
  });
}

export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const [site, film, room] = [new Site(join(folder, 'site')), join(folder, 'film.mp4'), boxRoom([4, 2, 4])];
    await Promise.all([site.save({ room, rig: RIG }), makeFilm(film)]);
    const processes = new ProcessRoom(site);
    const browser = await launchHeadless();
    const closers = [() => processes.close(), () => browser.close()];
    try {
      await processes.startMaster(0);
      const { client } = processes;
      const pid = processes.processes.get('master')?.pid as number;
      await client.ask('/api/show/new', { name: 'film' });
      const before = memoryOf(pid).megabytes;
      const { size } = statSync(film);
      for (const [i, path] of [COUNT, film].entries()) {
        const body = { size: statSync(path).size, chunks: () => createReadStream(path) };
        await client.upload(`/api/show/file?name=film&file=${FILMS[i]}`, body);
      }
      const on = room.surfaces.filter(({ normal }) => normal[2] === 1).map(({ id }) => id);
      const layers = FILMS.map((media, i) => ({ on, media, fit: 'contain', y: i - 0.5 }));
      const scenes = [{ name: 'all', layers }];
      await client.ask('/api/show/save', { name: 'film', show: { scenes }, scene: 0 });
      const startedAt = clock.now();
      const pages: Page[] = [];
      for (const name of NAMES) {
        const projectors = [async () => ({ info: SIZE, show: async () => {}, close: async () => {} })];
        const cacheFolder = join(folder, name);
        const unit = await startUnit({
          masterUrl: client.url,
          name,
          cacheFolder,
          sensors: [],
          projectors,
          clock,
          log: silentLog,
        });
        closers.push(unit.close);
        pages.push(await browser.newPage({ viewport: SIZE }));
        await pages.at(-1)?.goto(unit.pageUrl(name));
      }
      const drawing = async (page: Page): Promise<void> => {
        await until(async () => (await samplesOf(page, 0.2)).some(([, numbers]) => numbers.every(Boolean)));
        await delay(1000 * CATCH_UP_SECONDS);
      };
      await Promise.all(pages.map(drawing));
      const figures = await agreement('At the start', pages);
      await clock.sleep(startedAt + SECONDS - clock.now());
      figures.push(...(await agreement(`After ${SECONDS} s`, pages)));
      await pages[1].reload();
      await drawing(pages[1]);
      figures.push(...(await agreement('After one page has reloaded', pages)));
      const note = `${before.toFixed(0)} MB before, ${memoryOf(pid).megabytes.toFixed(0)} MB at the end`;
      const name = `The master's peak memory, taking and playing ${(size / 1e9).toFixed(2)} GB`;
      return [...figures, { name, value: memoryOf(pid).peakMegabytes, unit: 'MB', note }];
    } finally {
      for (const close of closers.reverse()) await close();
    }
  });
}
