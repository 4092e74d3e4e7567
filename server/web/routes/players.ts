import { z } from 'zod';
import { systemClock } from '../../../shared/devices/clock.js';
import { RefusedError } from '../../../shared/errors.js';
import { retime, trim } from '../../../shared/motion/clip.js';
import { asClip, motionToJson } from '../../../shared/motion/clip-json.js';
import { mirror } from '../../../shared/motion/pose.js';
import type { Master } from '../../master.js';
import { ClipLibrary } from '../../show/clips/clip-library.js';
import { ClipRecorder } from '../../show/clips/clip-recorder.js';
import { jsonReply, type Reply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const named = z.object({ name: z.string() });
const edit = named.extend({
  saveAs: z.string(),
  from: z.number(),
  to: z.number(),
  speed: z.number().min(0.1).max(10),
  mirror: z.boolean(),
});

const captures = new WeakMap<Master, ClipRecorder>();
const libraryOf = (master: Master): ClipLibrary => new ClipLibrary(master.site.path('clips'));
const recordingOf = (master: Master): object => ({ recording: captures.get(master)?.progress ?? null });
const listing = async (master: Master): Promise<Reply> =>
  jsonReply({ ...(await libraryOf(master).list()), ...recordingOf(master) });

export const PLAYER_ROUTES: Routes = {
  'GET /api/players': async ({ feed, playing }) =>
    jsonReply({
      players: feed.players.map(({ id, head, velocity }) => ({ id, head, velocity })),
      touches: playing.recentTouches.at(systemClock.now()),
      ...feed.sensing,
    }),
  'GET /api/clips': listing,
  'GET /api/clips/recording': async (master) => jsonReply(recordingOf(master)),
  'POST /api/clips/read': async (master, body) =>
    jsonReply(motionToJson(await libraryOf(master).read(parseBody(named, body).name))),
  async 'POST /api/clips/record'(master, body) {
    const { name } = parseBody(named, body);
    if (captures.has(master)) throw new RefusedError('A clip is being recorded already.');
    libraryOf(master).checkNew(name);
    captures.set(master, new ClipRecorder(name, master.feed, systemClock));
    return listing(master);
  },
  async 'POST /api/clips/stop'(master) {
    const capture = captures.get(master);
    if (!capture) throw new RefusedError('No clip is being recorded.');
    captures.delete(master);
    await libraryOf(master).add(capture.name, capture.finish());
    return listing(master);
  },
  async 'POST /api/clips/edit'(master, body) {
    const { name, saveAs, from, to, speed, mirror: isMirrored } = parseBody(edit, body);
    const clip = retime(trim(asClip(await libraryOf(master).read(name)), from, to), speed);
    await libraryOf(master).add(saveAs, isMirrored ? mirror(clip) : clip);
    return listing(master);
  },
  async 'POST /api/clips/delete'(master, body) {
    await libraryOf(master).remove(parseBody(named, body).name);
    return listing(master);
  },
};
