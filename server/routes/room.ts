import { z } from 'zod';
import { RefusedError } from '../../shared/errors.js';
import { nameSchema } from '../../shared/rig/schema.js';
import type { Room } from '../../shared/room/room.js';
import { parseBody, type Routes } from '../http/routes.js';
import { jsonReply, type Reply } from '../http/static-files.js';
import { addTag, levelRequestSchema, relevel, removeTags, tagRequestSchema } from '../scene/corrections.js';

function existing(room: Room | null): Room {
  if (!room) throw new RefusedError('There is no room yet. Calibrate first.');
  return room;
}

function summaryOf(room: Room | null): Reply {
  const { surfaces, plan, tags } = existing(room);
  return jsonReply({ surfaces, plan, tags });
}

export const ROOM_ROUTES: Routes = {
  async 'POST /api/scan'(master) {
    await master.scan();
    return jsonReply(master.status);
  },

  'GET /api/room': async (master) => summaryOf(master.room),

  // Each change is worked out before the game is paused for it, so that a wrong request interrupts nobody.
  async 'POST /api/room/tag'(master, body) {
    const room = addTag(existing(master.room), parseBody(tagRequestSchema, body));
    await master.change(() => ({ room }));
    return summaryOf(room);
  },

  async 'POST /api/room/untag'(master, body) {
    const room = removeTags(existing(master.room), parseBody(z.object({ name: nameSchema }), body).name);
    await master.change(() => ({ room }));
    return summaryOf(room);
  },

  async 'POST /api/room/level'(master, body) {
    const levelled = await relevel(master.rig, existing(master.room), parseBody(levelRequestSchema, body));
    await master.change(() => levelled);
    return summaryOf(levelled.room);
  },
};
