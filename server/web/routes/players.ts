import { z } from 'zod';
import { RefusedError } from '../../../shared/errors.js';
import { retime, trim } from '../../../shared/motion/clip.js';
import { asClip, motionToJson } from '../../../shared/motion/clip-json.js';
import { mirror } from '../../../shared/motion/pose.js';
import { ClipLibrary } from '../../show/clips/clip-library.js';
import { ClipRecorder } from '../../show/clips/clip-recorder.js';
import { jsonReply, type Reply } from '../http/static-files.js';
import type { Master } from '../master-parts.js';
import { parseBody, type Routes } from './routes.js';

const named = z.object({ name: z.string() });
const edit = named.extend({
  saveAs: z.string(),
  from: z.number(),
  to: z.number(),
  speed: z.number().min(0.1).max(10),
  mirror: z.boolean(),
});

export function playerRoutes({ site, feed, tracking, clock }: Master): Routes {
  const library = new ClipLibrary(site.path('clips'));
  let recorder: ClipRecorder | null = null;
  const recording = (): object => ({ recording: recorder?.progress ?? null });
  const listing = async (): Promise<Reply> => jsonReply({ ...(await library.list()), ...recording() });
  return {
    'GET /api/players': async () =>
      jsonReply({
        players: feed.players.map(({ id, head, velocity }) => ({ id, head, velocity })),
        touches: tracking.recentTouches.at(clock.now()),
        ...feed.sensing,
      }),
    'GET /api/clips': listing,
    'GET /api/clips/recording': async () => jsonReply(recording()),
    'POST /api/clips/read': async (_master, body) =>
      jsonReply(motionToJson(await library.read(parseBody(named, body).name))),
    async 'POST /api/clips/record'(_master, body) {
      const { name } = parseBody(named, body);
      if (recorder) throw new RefusedError('A clip is being recorded already.');
      library.checkNew(name);
      recorder = new ClipRecorder(name, feed, clock);
      return listing();
    },
    async 'POST /api/clips/stop'() {
      const capture = recorder;
      if (!capture) throw new RefusedError('No clip is being recorded.');
      recorder = null;
      await library.add(capture.name, capture.finish());
      return listing();
    },
    async 'POST /api/clips/edit'(_master, body) {
      const { name, saveAs, from, to, speed, mirror: isMirrored } = parseBody(edit, body);
      const clip = retime(trim(asClip(await library.read(name)), from, to), speed);
      await library.add(saveAs, isMirrored ? mirror(clip) : clip);
      return listing();
    },
    async 'POST /api/clips/delete'(_master, body) {
      await library.remove(parseBody(named, body).name);
      return listing();
    },
  };
}
