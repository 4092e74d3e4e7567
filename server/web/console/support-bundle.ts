import { readFile } from 'node:fs/promises';
import { arch, cpus, platform, release, totalmem } from 'node:os';
import { logTail } from '../../../shared/log-tail.js';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { withSolver } from '../../jobs/solve/off-thread.js';
import { packageVersion } from '../../package-paths.js';
import { earlierRigs } from '../../site/rig-history.js';
import type { Desk } from './desk.js';

type Files = Record<string, string | Uint8Array>;

/** Files are taken by name, so nothing new in a site leaks by default. */
const SITE_FILES = ['rig.json', 'report.json', 'report.html', 'settings.json', 'schedule.json'];
/** Its colours come from the cameras. */
const ROOM_FILE = 'room.json';

const json = (value: unknown): string => `${JSON.stringify(value, null, 1)}\n`;
/** Numbered, because two names can become the same. */
const fileName = (index: number, name: string): string => `${index + 1}-${name.replace(/[^\w-]+/g, '_').slice(0, 40)}`;

/** A zip of what someone needs to help from afar. */
export async function supportBundle(desk: Desk, withImages: boolean): Promise<Uint8Array> {
  const { master, access, aim } = desk;
  // Nothing logs a token, but a game or a user may have written one somewhere.
  const withoutTokens = (text: string): string =>
    text.replace(/[0-9a-f]{48}/g, (word) => (access.keyring.ownerOf(word) ? '[token]' : word));
  const files: Files = {
    'versions.json': json({
      roomlight: packageVersion(),
      protocol: PROTOCOL_VERSION,
      node: process.version,
      system: `${platform()} ${release()} ${arch()}`,
      processors: `${cpus().length} x ${cpus()[0]?.model}`,
      memoryBytes: totalmem(),
      madeAt: new Date().toISOString(),
    }),
    'overview.json': json({ ...desk.overview, sensing: master.feed.sensing }),
    'earlier-rigs.json': json(await earlierRigs(master.site)),
    'logs/master.jsonl': logTail.text(),
    ...(master.model.room && { 'surfaces.json': json({ ...master.model.room, mesh: undefined, guessed: undefined }) }),
    ...(aim && { 'aim.json': json(aim.report) }),
    ...(master.jobs.failure && { 'failed-report.json': json(master.jobs.failure.report) }),
    ...(withImages && (await images(desk))),
  };
  // As bytes, since a search of it for tokens would hold up the game. Its only text is the tags' names.
  const room = withImages && (await readFile(master.site.path(ROOM_FILE)).catch(() => null));
  if (room && !master.model.room?.tags.some(({ name }) => withoutTokens(name) !== name)) files[ROOM_FILE] = room;
  for (const name of SITE_FILES) {
    const text = await readFile(master.site.path(name), 'utf8').catch(() => null);
    if (text !== null) files[name] = text;
  }
  const logs = master.units.connected.map(async (link, i) => {
    files[`logs/${fileName(i, link.name)}.jsonl`] = await link.call('log', null);
  });
  await Promise.allSettled(logs);
  const entries = Object.entries(files).map(([name, contents]) => [
    name,
    typeof contents === 'string' ? Buffer.from(withoutTokens(contents)) : contents,
  ]);
  return withSolver((solver) => solver.zip(Object.fromEntries(entries)));
}

/** Whatever can be had without disturbing the game. */
async function images({ units, aim }: Desk): Promise<Files> {
  const files: Files = {};
  const taken = units.overview
    .flatMap(({ sensors }) => sensors)
    .map(async ({ name, streams }, i) => {
      const aimed = aim?.pictures.get(name);
      if (aimed) files[`images/${fileName(i, name)}-aim.jpg`] = aimed;
      for (const stream of streams) {
        const picture = await units.preview(name, stream).catch(() => null);
        if (picture) files[`images/${fileName(i, name)}-${stream}.jpg`] = picture;
      }
    });
  await Promise.all(taken);
  return files;
}
