import { z } from 'zod';
import { parseBody, type Routes } from '../http/routes.js';
import { htmlReply, jsonReply } from '../http/static-files.js';

const choiceSchema = z.object({ unit: z.string().optional(), without: z.array(z.string()).optional() });

export const RUNNING_ROUTES: Routes = {
  'GET /api/status': async (master) => jsonReply(master.status),
  'POST /api/calibrate': async (master, body) => jsonReply(await master.calibrate(parseBody(choiceSchema, body))),
  async 'POST /api/rollback'(master, body) {
    await master.rollBack(parseBody(z.object({ steps: z.int().min(1).default(1) }), body).steps);
    return jsonReply(master.status);
  },
  async 'POST /api/play'(master, body) {
    await master.play(parseBody(z.object({ experience: z.string().min(1) }), body).experience);
    return jsonReply(master.status);
  },
  async 'GET /report'(master) {
    const page = await master.reportPage();
    return page ? htmlReply(page) : jsonReply({ error: 'The room has not been calibrated yet.' }, 404);
  },
};
