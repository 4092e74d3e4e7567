import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import type { StaffView } from '../../../shared/protocol/library.js';
import type { Upload } from '../http/bodies.js';
import { jsonReply, type Reply, staticFile } from '../http/static-files.js';
import { canShow, type Master } from '../master-parts.js';
import { parseBody, type Routes } from './routes.js';

const change = z.strictObject({
  settings: z.record(z.string(), z.unknown()).optional(),
  action: z.string().optional(),
});
const upload = z.object({ setting: z.string(), name: z.string().max(255) });

/** What it says has been saved is on the disk. */
async function controlsReply({ controls, memories }: Master): Promise<Reply> {
  const report = await controls.report();
  await memories.flush();
  return jsonReply(report);
}

async function staffView(master: Master): Promise<StaffView> {
  const { show, controls, library, feed, power } = master;
  const { saved: _, ...shown } = await controls.report();
  const { volume, blackout } = feed.output;
  return {
    state: show.state === 'interrupted' || show.tool ? 'busy' : show.state,
    offers: library.offers,
    controls: shown,
    output: { volume, blackout },
    isWarming: power.isWarming,
    canShow: canShow(master),
  };
}

export const CONTROL_ROUTES: Routes = {
  'GET /staff': async () => (await staticFile('/app/staff.html', null)) as Reply,
  'GET /api/staff': async (master) => jsonReply(await staffView(master)),
  'GET /api/controls': controlsReply,
  async 'POST /api/controls'(master, body) {
    await master.controls.change(parseBody(change, body));
    master.scheduler.noteActivity();
    return controlsReply(master);
  },
  async 'POST /api/controls/file'(master, body, { query }) {
    const { setting, name } = parseBody(upload, Object.fromEntries(query));
    const { size, chunks } = body as Upload;
    if (size === 0) throw new InputError(`${name} is empty.`);
    await master.controls.upload(setting, name, size ?? 0, chunks);
    return controlsReply(master);
  },
};
