import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Page } from 'playwright-core';
import type { ViewError } from '../client/browser/renderer/view-loading.js';
import { launchHeadless } from '../client/node/pages/chromium.js';
import type { Experience } from '../server/show/game/experience.js';
import { placeInStack } from '../server/show/game/source-places.js';
import { staticFile } from '../server/web/http/static-files.js';
import { startWebServer } from '../server/web/http/web-server.js';
import type { CheckProblem } from '../shared/game/check.js';
import { serveDownlink } from '../shared/protocol/downlink.js';
import type { Feed } from '../shared/protocol/feed.js';
import { say } from './terminal.js';

/** Runs an experience's view in a headless browser, on a page that follows `feed` at a time that stands still. */
export async function offstage<T>(experience: Experience, feed: Feed, work: (page: Page) => Promise<T>): Promise<T> {
  const browser = await launchHeadless();
  const server = await startWebServer({
    host: '127.0.0.1',
    port: 0,
    respond: ({ path }) => staticFile(path.replace(/^\/experience\/[^/]+\//, experience.path), experience),
    sockets: { '/ws': (wire) => serveDownlink(wire, { feed, clock: { now: () => 0 }, admit: () => () => {} }) },
  });
  try {
    const page = await browser.newPage();
    // The view reports its missing assets by name, and a kind need not have a model.
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.location().url.includes('/assets/')) say(message.text());
    });
    await page.goto(new URL('/app/still.html', server.url).href);
    return await work(page);
  } finally {
    server.close();
    await browser.close();
  }
}

/** What only does not fit this room is a warning. A fault in a shader's file has that file's line. */
export function problemOf({ where, message, stack }: ViewError, experience: Experience): Omit<CheckProblem, 'time'> {
  if (where === 'room') return { severity: 'warn', code: 'not-placed', message };
  const [, name, line, rest] = (where === 'shader' && message.match(/^(.+?):(\d+): (.*)$/s)) || [];
  const file = join(experience.folder, 'assets', name ?? '');
  if (name && existsSync(file))
    return { severity: 'fail', code: 'view-failed', message: rest, file: relative('', file), line: Number(line) };
  const code = where === 'assets' ? 'bad-asset' : 'view-failed';
  return { severity: 'fail', code, message, ...placeInStack(stack, 'view.js', experience.viewMap) };
}
