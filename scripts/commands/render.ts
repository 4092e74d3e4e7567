import { join, resolve } from 'node:path';
import type { Stills } from '../../client/browser/pages/still.js';
import { launchHeadless } from '../../client/node/pages/chromium.js';
import { buildExperience, type Experience } from '../../server/show/game/experience.js';
import { loadGame } from '../../server/show/game/load-game.js';
import { describeGameFault, faultOf, placeInStack } from '../../server/show/game/source-places.js';
import { withTimeLimit } from '../../server/show/game/time-limit.js';
import { rehearsalVenue, withUnits } from '../../server/show/game/venue.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { Site } from '../../server/site/site.js';
import { staticFile } from '../../server/web/http/static-files.js';
import { startWebServer } from '../../server/web/http/web-server.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { Bots } from '../../shared/game/bots.js';
import { playTick } from '../../shared/game/check.js';
import { copyOf } from '../../shared/game/plain-data.js';
import { GameRuntime } from '../../shared/game/runtime.js';
import { requireSendable } from '../../shared/game/sendable.js';
import { seededRandom } from '../../shared/math/random.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { serveDownlink } from '../../shared/protocol/downlink.js';
import { Feed } from '../../shared/protocol/feed.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface RenderOptions extends OutputOptions {
  site: string;
  at: number;
  out: string;
  seed: number;
  players?: number;
  eye?: Vec3;
  lookAt?: Vec3;
  lightsOn?: boolean;
}

/** A name stays as it is, except for what a file system would read as more than text. */
const asFileName = (name: string): string =>
  name.replace(/[\\/:*?"<>|%\p{Cc}]/gu, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`);

export async function render(nameOrPath: string, options: RenderOptions): Promise<void> {
  const [venue, experience] = [
    withUnits(await rehearsalVenue(new Site(options.site))),
    await buildExperience(nameOrPath),
  ];
  const { room, rig } = venue;
  const feed = new Feed();
  feed.apply({ type: 'stage', stage: { rig, room, experience: { name: experience.name, path: experience.path } } });
  try {
    const definition = await loadGame(experience);
    const game = withTimeLimit(() => new GameRuntime(definition, { ...venue, seed: options.seed }));
    const bots = new Bots(game.space, seededRandom(~options.seed), options.players);
    const playUntil = (time: number): void => {
      while (game.time <= time) options.players ? playTick(game, bots) : game.step();
    };
    while (game.time <= options.at) withTimeLimit(() => playUntil(Math.min(options.at, game.time + 1)));
    requireSendable(game);
    // The first player's eye is the one that is drawn for.
    const eye = options.eye ? [{ id: 1, head: options.eye }] : [];
    feed.apply({ type: 'players', players: [...eye, ...game.players] });
    feed.apply({
      type: 'snapshot',
      revision: 1,
      epoch: 0,
      ...copyOf({ state: game.state, entities: game.entityStates(), events: game.events.list }),
    });
  } catch (error) {
    throw new InputError(`${experience.name} stopped: ${describeGameFault(faultOf(error, experience.gameMap))}`);
  }

  const { projectors, viewer, errors } = await drawStills(feed, experience, options);
  const warnings = errors.map(({ where, message, stack }) => {
    const fault = describeGameFault({ message, ...placeInStack(stack, 'view.js', experience.viewMap) });
    if (where === 'load') throw new InputError(`The view of ${experience.name} could not be loaded: ${fault}`);
    say(`The view failed in ${where}: ${fault}`);
    return `${where}: ${fault}`;
  });
  const pictures = [
    ...rig.projectors.map(({ name }, i) => [`projector-${asFileName(name)}.png`, projectors[i]]),
    ['viewer.png', viewer],
  ];
  const files = Object.fromEntries(
    pictures.map(([name, dataUrl]) => [join(resolve(options.out), name), Buffer.from(dataUrl.split(',')[1], 'base64')]),
  );
  await writeFilesAtomically(files);
  printResult(
    options,
    { files: Object.keys(files), entities: [...feed.game.entities.values()], warnings },
    Object.keys(files).join('\n'),
  );
}

async function drawStills(
  feed: Feed,
  experience: Experience,
  { at: time, lookAt, lightsOn }: RenderOptions,
): Promise<Stills> {
  const browser = await launchHeadless();
  const server = await startWebServer({
    host: '127.0.0.1',
    port: 0,
    respond: ({ path }) => staticFile(path, experience),
    sockets: { '/ws': (wire) => serveDownlink(wire, { feed, clock: { now: () => time }, admit: () => () => {} }) },
  });
  try {
    const page = await browser.newPage();
    // The view reports its missing assets by name, and a kind need not have a model.
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.location().url.includes('/assets/')) say(message.text());
    });
    await page.goto(new URL('/app/still.html', server.url).href);
    return await page
      .evaluate((asked) => window.drawStills(asked.time, asked.lookAt, asked.lightsOn), { time, lookAt, lightsOn })
      .catch((error: unknown) => {
        throw new InputError(`The view of ${experience.name} could not be drawn: ${messageOf(error).split('\n')[0]}`);
      });
  } finally {
    server.close();
    await browser.close();
  }
}
