import { z } from 'zod';
import { networkProjectorSchema, scheduleSchema } from '../../../shared/protocol/schedule.js';
import { jsonReply, type Reply } from '../http/static-files.js';
import type { Master } from '../master-parts.js';
import { parseBody, type Routes } from './routes.js';

const projectorsReply = ({ power }: Master): Reply => jsonReply({ projectors: power.status });

export const SCHEDULE_ROUTES: Routes = {
  'GET /api/schedule': async ({ scheduler }) => jsonReply(scheduler.schedule),
  async 'POST /api/schedule'({ scheduler }, body) {
    await scheduler.change(parseBody(scheduleSchema.partial().strict(), body));
    return jsonReply(scheduler.schedule);
  },
  'GET /api/projectors': async (master) => projectorsReply(master),
  async 'POST /api/projectors/add'(master, body) {
    await master.power.add(parseBody(networkProjectorSchema, body));
    return projectorsReply(master);
  },
  async 'POST /api/projectors/remove'(master, body) {
    await master.power.remove(parseBody(z.object({ name: z.string() }), body).name);
    return projectorsReply(master);
  },
  async 'POST /api/projectors/power'(master, body) {
    const { on } = parseBody(z.object({ on: z.boolean() }), body);
    await master.power.review();
    master.scheduler.switchByHand(on);
    await master.power.review();
    return projectorsReply(master);
  },
  'GET /api/self-check': async ({ selfCheck }) => jsonReply({ check: selfCheck.last }),
  'POST /api/self-check': async ({ selfCheck }) => jsonReply({ check: await selfCheck.run() }),
};
