import { z } from 'zod';
import { logTail } from '../../../shared/log-tail.js';
import { type Peer, refusalFor, statusForPlayers } from '../http/policy.js';
import { jsonReply, type Reply } from '../http/static-files.js';
import type { Master } from '../master-parts.js';
import { parseBody, type Routes } from './routes.js';

/** Staff learn what plays, and nothing of the room. */
const statusReply = ({ status }: Master, { role }: Peer): Reply =>
  jsonReply(role === 'staff' ? statusForPlayers(status) : status);

export const RUNNING_ROUTES: Routes = {
  'GET /api/status': async (master) => jsonReply(master.status),
  'GET /api/log': async () => jsonReply({ entries: logTail.entries() }),
  async 'GET /metrics'(master) {
    const { METRICS_TYPE, metricsOf } = await import('../metrics.js');
    return { status: 200, type: METRICS_TYPE, body: await metricsOf(master) };
  },
  async 'POST /api/play'(master, body, { peer }) {
    const { experience } = parseBody(z.object({ experience: z.string().min(1).optional() }), body);
    if (peer.role === 'staff' && experience !== undefined && !master.library.isOffered(experience))
      throw refusalFor(peer);
    master.runner.requireProjectors();
    master.scheduler.noteActivity();
    await master.show.play(experience);
    master.runner.failure.clear();
    return statusReply(master, peer);
  },
  async 'POST /api/pause'(master, body) {
    const { on } = parseBody(z.object({ on: z.boolean().default(true) }), body);
    master.runner.requireProjectors();
    master.show.setPaused(on);
    return jsonReply(master.status);
  },
  async 'POST /api/stop'(master, _body, { peer }) {
    master.runner.requireProjectors();
    await master.show.stop();
    return statusReply(master, peer);
  },
};
