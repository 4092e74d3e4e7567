import { z } from 'zod';
import { logTail } from '../../../shared/log-tail.js';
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
    master.runner.requireProjectors();
    await master.show.play(experience);
    master.runner.error = null;
    return jsonReply(master.status);
  },
  async 'POST /api/pause'(master, body) {
    const { on } = parseBody(z.object({ on: z.boolean().default(true) }), body);
    master.runner.requireProjectors();
    master.show.setPaused(on);
    return jsonReply(master.status);
  },
  async 'POST /api/stop'(master) {
    master.runner.requireProjectors();
    await master.show.stop();
    return jsonReply(master.status);
  },
};
