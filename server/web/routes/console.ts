import { z } from 'zod';
import { outputSchema } from '../../../shared/protocol/messages.js';
import { JUDGED_STEPS } from '../../../shared/protocol/overview.js';
import type { Desk } from '../console/desk.js';
import { supportBundle } from '../console/support-bundle.js';
import { refusalFor } from '../http/policy.js';
import { downloadReply, jsonReply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const STAFF_OUTPUT = ['volume', 'blackout'];
const stepSchema = z.object({ step: z.enum(JUDGED_STEPS), done: z.boolean().default(true) });
const dismissalSchema = z.object({ what: z.enum(['error', 'clip-note']) });
const bundleSchema = z.object({ images: z.stringbool().default(false) });

export function consoleRoutes(desk: Desk): Routes {
  return {
    'GET /api/overview': async () => jsonReply(desk.overview),
    async 'POST /api/setup'(_master, body) {
      const { step, done } = parseBody(stepSchema, body);
      await desk.markStep(step, done);
      return jsonReply({ stepsDone: desk.settings.now.stepsDone });
    },
    async 'POST /api/dismiss'({ runner, clips }, body) {
      if (parseBody(dismissalSchema, body).what === 'error') runner.failure.clear();
      else clips.note = null;
      return jsonReply(desk.overview);
    },
    'GET /api/output': async ({ feed }) => jsonReply(feed.output),
    async 'POST /api/output'({ feed }, body, { peer }) {
      const change = parseBody(outputSchema.partial().strict(), body);
      if (peer.role === 'staff' && Object.keys(change).some((field) => !STAFF_OUTPUT.includes(field)))
        throw refusalFor(peer);
      await desk.setOutput(change);
      return jsonReply(feed.output);
    },
    async 'GET /api/support'(_master, _body, { query }) {
      const { images } = parseBody(bundleSchema, Object.fromEntries(query));
      const day = new Date().toISOString().slice(0, 10);
      return downloadReply(`roomlight-support-${day}.zip`, await supportBundle(desk, images));
    },
  };
}
