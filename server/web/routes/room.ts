import { Packr } from 'msgpackr';
import { z } from 'zod';
import { InputError, RefusedError } from '../../../shared/errors.js';
import type { SiteContents } from '../../../shared/protocol/overview.js';
import type { Room } from '../../../shared/room/room.js';
import { keepingTags } from '../../../shared/room/tags.js';
import { nameSchema, vec3Schema } from '../../../shared/validation.js';
import { EXPORTERS } from '../../formats/export/export-site.js';
import { METRES_PER_UNIT, type Unit } from '../../formats/import/conventions.js';
import { Ensemble } from '../../formats/toolkit/read-ensemble.js';
import { withSolver } from '../../jobs/solve/off-thread.js';
import { readUpload } from '../../jobs/upload.js';
import { addTag, levelRequestSchema, relevel, removeTags, tagRequestSchema } from '../../reconstruction/corrections.js';
import type { Desk } from '../console/desk.js';
import { downloadReply, jsonReply, type Reply } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const tagIndex = z.int().min(0);
const untagging = z.object({ name: nameSchema, index: tagIndex.optional(), centre: vec3Schema.optional() });
const tagging = tagRequestSchema.extend({ replace: untagging.required({ index: true }).optional() });
const exporting = z.object({ format: z.enum(Object.keys(EXPORTERS) as (keyof typeof EXPORTERS)[]) });
const importing = z.object({
  name: z.string().min(1).max(255),
  units: z.enum(Object.keys(METRES_PER_UNIT) as Unit[]).optional(),
  up: z.enum(['y', 'z']).optional(),
  height: z.coerce.number().positive().max(30).optional(),
});

function existing(room: Room | null): Room {
  if (!room) throw new RefusedError('There is no room yet. Calibrate first.');
  return room;
}

function summaryOf(room: Room | null): Reply {
  const { surfaces, plan, tags } = existing(room);
  return jsonReply({ surfaces, plan, tags });
}

export function roomRoutes({ edits }: Desk): Routes {
  return {
    async 'POST /api/scan'(master) {
      await edits.record('the rescan', () => master.scan());
      return jsonReply(master.status);
    },

    'GET /api/room': async (master) => summaryOf(master.room),
    async 'GET /api/room/model'({ room, rig }) {
      const body = new Packr({ moreTypes: true, useRecords: false }).pack({ room, rig } satisfies SiteContents);
      return { status: 200, type: 'application/msgpack', body };
    },

    async 'POST /api/room/tag'(master, body) {
      const { replace, ...request } = parseBody(tagging, body);
      const before = existing(master.room);
      const room = addTag(replace ? removeTags(before, replace.name, replace.index, replace.centre) : before, request);
      await edits.apply(request.label ? `the label ${request.label}` : `the tag ${request.name}`, { room });
      return summaryOf(room);
    },

    async 'POST /api/room/untag'(master, body) {
      const { name, index, centre } = parseBody(untagging, body);
      const room = removeTags(existing(master.room), name, index, centre);
      await edits.apply(`removing the tag ${name}`, { room });
      return summaryOf(room);
    },

    async 'POST /api/room/level'(master, body) {
      const levelled = await relevel(master.rig, existing(master.room), parseBody(levelRequestSchema, body));
      await edits.apply('levelling', levelled);
      return summaryOf(levelled.room);
    },

    async 'POST /api/room/undo'(master) {
      await edits.undo();
      return summaryOf(master.room);
    },

    async 'POST /api/import'(master, body, { query }) {
      const { name, ...options } = parseBody(importing, Object.fromEntries(query));
      if (!(body instanceof Uint8Array)) throw new InputError('Send the file itself as the body.');
      master.requireIdle();
      if (/\.xml$/i.test(name)) {
        await master.importRig(await readUpload(name, body, async (path) => (await Ensemble.read(path)).rig()));
        return jsonReply({ imported: 'rig' });
      }
      const room = await readUpload(name, body, (path) => withSolver((solver) => solver.readRoomFile(path, options)));
      await edits.apply('the import', { room: keepingTags(room, master.room) });
      return jsonReply({ imported: 'room' });
    },

    async 'GET /api/export'({ site }, _body, { query }) {
      const { format } = parseBody(exporting, Object.fromEntries(query));
      return downloadReply(format === 'toolkit' ? 'calibration.xml' : `room.${format}`, await EXPORTERS[format](site));
    },
  };
}
