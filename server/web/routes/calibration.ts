import { z } from 'zod';
import { RefusedError } from '../../../shared/errors.js';
import type { Reports } from '../../../shared/protocol/overview.js';
import { earlierRigs } from '../../site/rig-history.js';
import type { Desk } from '../console/desk.js';
import { cameraReply, htmlReply, jsonReply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const choiceSchema = z.object({ unit: z.string().optional(), without: z.array(z.string()).optional() });
const TEST_GRID = 'test-grid';

export function calibrationRoutes(desk: Desk): Routes {
  return {
    'POST /api/aim': async () => jsonReply({ aim: await desk.checkAim() }),
    'GET /api/aim': async () => jsonReply({ aim: desk.aim?.report ?? null }),
    async 'GET /api/aim/picture'(_master, _body, { query }) {
      const picture = desk.aim?.pictures.get(query.get('sensor') ?? '');
      return picture ? cameraReply(picture) : jsonReply({ error: 'That sensor’s aim has not been checked.' }, 404);
    },
    async 'POST /api/calibrate'(master, body) {
      const choice = parseBody(choiceSchema, body);
      const report = await master.jobs.calibrate(choice);
      if (report.verdict !== 'fail') await desk.noteCalibration(choice.unit === undefined);
      return jsonReply(report);
    },
    async 'POST /api/cancel'(master) {
      if (!master.runner.current) throw new RefusedError('Nothing is running that could be cancelled.');
      master.runner.current.cancel();
      return jsonReply(master.status);
    },
    'GET /api/report': async ({ site, jobs: { failure } }) =>
      jsonReply({ report: await site.readReport(), failed: failure?.report ?? null } satisfies Reports),
    async 'GET /report'(master) {
      const page = await master.jobs.reportPage();
      return page ? htmlReply(page) : jsonReply({ error: 'The room has not been calibrated yet.' }, 404);
    },
    async 'POST /api/test-grid'(master, body) {
      master.runner.requireProjectors();
      await master.show.showTool(parseBody(z.object({ on: z.boolean() }), body).on ? TEST_GRID : null);
      return jsonReply(master.status);
    },
    'GET /api/history': async ({ site }) => jsonReply({ earlier: await earlierRigs(site) }),
    async 'POST /api/rollback'(master, body) {
      await master.jobs.rollBack(parseBody(z.object({ steps: z.int().min(1).default(1) }), body).steps);
      return jsonReply(master.status);
    },
  };
}
