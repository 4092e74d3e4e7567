import { z } from 'zod';
import { messageOf, RefusedError } from '../../../shared/errors.js';
import { logTail } from '../../../shared/log-tail.js';
import { builtInExperiences } from '../../show/game/experience.js';
import { saveChosenExperience } from '../../site/chosen-experience.js';
import { jsonReply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

export const RUNNING_ROUTES: Routes = {
  'GET /api/status': async (master) => jsonReply(master.status),
  'GET /api/log': async () => jsonReply({ entries: logTail.entries() }),
  async 'GET /metrics'(master) {
    const { METRICS_TYPE, metricsOf } = await import('../metrics.js');
    return { status: 200, type: METRICS_TYPE, body: await metricsOf(master) };
  },
  async 'POST /api/play'(master, body) {
    const { experience } = parseBody(z.object({ experience: z.string().min(1).optional() }), body);
    await master.play(experience ?? master.chosen.folder);
    if (experience === undefined) return jsonReply(master.status);
    const lasting = builtInExperiences().includes(experience) ? experience : master.experience.folder;
    await saveChosenExperience(master.site, lasting).catch((error: unknown) =>
      master.log.warn(`A restart will not resume this experience. ${messageOf(error)}`),
    );
    return jsonReply(master.status);
  },
  async 'POST /api/pause'(master, body) {
    const { on } = parseBody(z.object({ on: z.boolean().default(true) }), body);
    master.requireIdle();
    if (!master.playing.isRunning) throw new RefusedError('No game is running.');
    if (on) master.playing.pause();
    else master.playing.resume();
    return jsonReply(master.status);
  },
  async 'POST /api/stop'(master) {
    await master.stop();
    return jsonReply(master.status);
  },
};
