import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { InputError } from '../../shared/errors.js';
import { escapeHtml } from '../../shared/html.js';
import { describeIssue } from '../../shared/rig/schema.js';
import type { Master } from '../master.js';
import { builtPath } from '../package-paths.js';
import { htmlReply, jsonReply, type Reply, staticFile } from './static-files.js';
import type { WebRequest } from './web-server.js';

function parseBody<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new InputError(`The request is not valid. ${describeIssue(parsed.error)}`);
  return parsed.data;
}

/** The master's HTTP API and pages. `homePage` is the built page at `/`. */
export async function respond(
  master: Master,
  homePage: string,
  { method, path, body }: WebRequest,
): Promise<Reply | null> {
  switch (`${method} ${path}`) {
    case 'GET /': {
      const units = master.status.units.map(({ name }) => `<li>${escapeHtml(name)}</li>`).join('');
      return htmlReply((await readFile(builtPath(`app/${homePage}`), 'utf8')).replace('<!-- units -->', () => units));
    }
    case 'GET /api/status':
      return jsonReply(master.status);
    case 'POST /api/calibrate':
      return jsonReply(await master.calibrate());
    case 'POST /api/scan':
      await master.scan();
      return jsonReply(master.status);
    case 'POST /api/play':
      await master.play(parseBody(z.object({ experience: z.string().min(1) }), body).experience);
      return jsonReply(master.status);
    default:
      return method === 'GET' ? staticFile(path, master.experience) : null;
  }
}
