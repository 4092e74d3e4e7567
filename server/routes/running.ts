import { z } from 'zod';
import { messageOf } from '../../shared/errors.js';
import { builtInExperiences } from '../game/experience.js';
import { parseBody, type Routes } from '../http/routes.js';
import { htmlReply, jsonReply } from '../http/static-files.js';
import { logTail } from '../operations/log-tail.js';
import { saveChosenExperience } from '../site/chosen-experience.js';

const choiceSchema = z.object({ unit: z.string().optional(), without: z.array(z.string()).optional() });

export const RUNNING_ROUTES: Routes = {
  'GET /api/status': async (master) => jsonReply(master.status),
  'GET /api/log': async () => jsonReply({ entries: logTail.entries() }),
  async 'GET /metrics'(master) {
    const { METRICS_TYPE, metricsOf } = await import('../operations/metrics.js');
    return { status: 200, type: METRICS_TYPE, body: await metricsOf(master) };
  },
  'POST /api/calibrate': async (master, body) => jsonReply(await master.calibrate(parseBody(choiceSchema, body))),
  async 'POST /api/rollback'(master, body) {
    await master.rollBack(parseBody(z.object({ steps: z.int().min(1).default(1) }), body).steps);
    return jsonReply(master.status);
  },
  async 'POST /api/play'(master, body) {
    const { experience } = parseBody(z.object({ experience: z.string().min(1) }), body);
    await master.play(experience);
    const lasting = builtInExperiences().includes(experience) ? experience : master.experience.folder;
    await saveChosenExperience(master.site, lasting).catch((error: unknown) =>
      master.log.warn(`A restart will not resume this experience. ${messageOf(error)}`),
    );
    return jsonReply(master.status);
  },
  async 'GET /report'(master) {
    const page = await master.reportPage();
    return page ? htmlReply(page) : jsonReply({ error: 'The room has not been calibrated yet.' }, 404);
  },
};
