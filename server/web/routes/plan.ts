import { z } from 'zod';
import { draftSchema } from '../../../shared/planning/planned-rig.js';
import { planRequestSchema } from '../../../shared/planning/request.js';
import type { Desk } from '../console/desk.js';
import { htmlReply, jsonReply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

export function planRoutes({ plan }: Desk): Routes {
  return {
    'GET /api/plan': async () => jsonReply(plan.state),
    async 'POST /api/plan'(_master, body) {
      await plan.search(parseBody(planRequestSchema, body));
      return jsonReply(plan.state);
    },
    async 'POST /api/plan/draft'(_master, body) {
      plan.change(parseBody(z.object({ draft: draftSchema.nullable() }), body).draft);
      return jsonReply(plan.state);
    },
    async 'POST /api/plan/save'() {
      await plan.save();
      return jsonReply(plan.state);
    },
    'GET /hanging-sheet': async () => htmlReply(await plan.sheet()),
  };
}
