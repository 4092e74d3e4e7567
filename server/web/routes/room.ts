import { Packr } from 'msgpackr';
import { z } from 'zod';
import { InputError, RefusedError } from '../../../shared/errors.js';
import type { SiteContents } from '../../../shared/protocol/overview.js';
import type { Room } from '../../../shared/room/room.js';
import { strayTagsOf } from '../../../shared/room/stray-tags.js';
import { nameSchema, vec3Schema } from '../../../shared/validation.js';
import type { ExportFormat } from '../../formats/export/export-site.js';
import { METRES_PER_UNIT, type Unit } from '../../formats/import/conventions.js';
import { isToolkitFile } from '../../formats/toolkit/conventions.js';
import { withSolver } from '../../jobs/solve/off-thread.js';
import { addTag, levelRequestSchema, removeTags, tagRequestSchema } from '../../reconstruction/corrections.js';
import type { Desk } from '../console/desk.js';
import { downloadReply, jsonReply, type Reply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const tagIndex = z.int().min(0);
const untagging = z.object({ name: nameSchema, index: tagIndex.optional(), centre: vec3Schema.optional() });
const tagging = tagRequestSchema.extend({ replace: untagging.required({ index: true }).optional() });
const exporting = z.object({ format: z.enum(['toolkit', 'gltf', 'glb', 'obj', 'ply'] satisfies ExportFormat[]) });
const importing = z.object({
  name: z.string().min(1).max(255),
  units: z.enum(Object.keys(METRES_PER_UNIT) as Unit[]).optional(),
  up: z.enum(['y', 'z']).optional(),
  height: z.coerce.number().positive().max(30).optional(),
  room: z.string().max(255).optional(),
  level: z.string().max(255).optional(),
});

function existing(room: Room | null): Room {
  if (!room) throw new RefusedError('There is no room yet. Calibrate first.');
  return room;
}

function summaryOf(room: Room | null): Reply {
  const { surfaces, plan, tags } = existing(room);
  return jsonReply({ surfaces, plan, tags, warnings: strayTagsOf(existing(room)) });
}

export function roomRoutes({ edits }: Desk): Routes {
  return {
    async 'POST /api/scan'(master) {
      await edits.record('the rescan', () => master.jobs.scan());
      return jsonReply(master.status);
    },

    'GET /api/room': async (master) => summaryOf(master.model.room),
    async 'GET /api/room/model'({ model: { room, rig } }) {
      const body = new Packr({ moreTypes: true, useRecords: false }).pack({ room, rig } satisfies SiteContents);
      return { status: 200, type: 'application/msgpack', body };
    },

    async 'POST /api/room/tag'({ model }, body) {
      const { replace, ...request } = parseBody(tagging, body);
      await edits.apply(request.label ? `the label ${request.label}` : `the tag ${request.name}`, (before) => {
        const room = existing(before);
        return addTag(replace ? removeTags(room, replace.name, replace.index, replace.centre) : room, request);
      });
      return summaryOf(model.room);
    },

    async 'POST /api/room/untag'({ model }, body) {
      const { name, index, centre } = parseBody(untagging, body);
      await edits.apply(`removing the tag ${name}`, (room) => removeTags(existing(room), name, index, centre));
      return summaryOf(model.room);
    },

    async 'POST /api/room/level'({ model, jobs }, body) {
      existing(model.room);
      await edits.record('levelling', () => jobs.level(parseBody(levelRequestSchema, body)));
      return summaryOf(model.room);
    },

    async 'POST /api/room/undo'({ model }) {
      await edits.undo();
      return summaryOf(model.room);
    },

    async 'POST /api/import'({ jobs }, bytes, { query }) {
      const { name, ...options } = parseBody(importing, Object.fromEntries(query));
      if (!(bytes instanceof Uint8Array)) throw new InputError('Send the file itself as the body.');
      const run = (): Promise<unknown> => jobs.import({ name, bytes, options });
      // A rig takes the report with it, so a rollback undoes that.
      return jsonReply(await (isToolkitFile(name) ? run() : edits.record('the import', run)));
    },

    async 'GET /api/export'({ model: { storedRig: rig, room } }, _body, { query }) {
      const { format } = parseBody(exporting, Object.fromEntries(query));
      const file = await withSolver<string | Uint8Array>((solver) => solver.exportAs(format, { rig, room }));
      return downloadReply(format === 'toolkit' ? 'calibration.xml' : `room.${format}`, file);
    },
  };
}
