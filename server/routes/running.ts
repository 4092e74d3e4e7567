import { z } from 'zod';
import { parseBody, type Routes } from '../http/routes.js';
import { jsonReply } from '../http/static-files.js';

export const RUNNING_ROUTES: Routes = {
  'GET /api/status': async (master) => jsonReply(master.status),
  'POST /api/calibrate': async (master) => jsonReply(await master.calibrate()),
  async 'POST /api/play'(master, body) {
    await master.play(parseBody(z.object({ experience: z.string().min(1) }), body).experience);
    return jsonReply(master.status);
  },
};
