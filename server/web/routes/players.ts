import { z } from 'zod';
import { retime, trim } from '../../../shared/motion/clip.js';
import { asClip, motionToJson } from '../../../shared/motion/clip-json.js';
import { mirror } from '../../../shared/motion/pose.js';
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

export function playerRoutes({ clips, feed, tracking, clock }: Master): Routes {
  const { library } = clips;
  const listing = async (): Promise<Reply> => jsonReply({ ...(await library.list()), ...clips.overview });
  return {
    'GET /api/players': async () =>
      jsonReply({
        players: feed.players.map(({ joints, outline, ...player }) => player),
        touches: tracking.recentTouches.at(clock.now()),
        ...feed.sensing,
      }),
    'GET /api/clips': listing,
    'GET /api/clips/recording': async () => jsonReply(clips.overview),
    'POST /api/clips/read': async (_master, body) =>
      jsonReply(motionToJson(await library.read(parseBody(named, body).name))),
    async 'POST /api/clips/record'(_master, body) {
      await clips.record(parseBody(named, body).name);
      return listing();
    },
    async 'POST /api/clips/stop'() {
      await clips.finish();
      return listing();
    },
    async 'POST /api/clips/edit'(_master, body) {
      const { name, saveAs, from, to, speed, mirror: isMirrored } = parseBody(edit, body);
      clips.requireNotRecording(saveAs);
      const clip = retime(trim(asClip(await library.read(name)), from, to), speed);
      await library.add(saveAs, isMirrored ? mirror(clip) : clip);
      return listing();
    },
    async 'POST /api/clips/rename'(_master, body) {
      const { name, to } = parseBody(named.extend({ to: z.string() }), body);
      clips.requireNotRecording(to);
      await library.rename(name, to);
      return listing();
    },
    async 'POST /api/clips/delete'(_master, body) {
      await library.remove(parseBody(named, body).name);
      return listing();
    },
  };
}
