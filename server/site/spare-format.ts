import { z } from 'zod';
import type { Rig } from '../../shared/rig/rig.js';
import { rigSchema } from '../../shared/rig/schema.js';
import type { Tag } from '../../shared/room/room.js';
import { MAX_TAGS, tagSchema } from '../../shared/room/schema.js';
import type { StoredFormat } from './versioned-json.js';

/** A second copy of what no capture can give back: the tags, and the rig, whose world they are in. */
export interface Spare {
  rig: Rig | null;
  tags: Tag[];
  /** As the room has it. The history asks, and should not have to read every room. */
  isUnscanned?: true;
}

export const SPARE_FORMAT: StoredFormat<Spare> = {
  name: 'roomlight-spare',
  version: 1,
  schema: z.object({
    rig: rigSchema.nullable(),
    tags: z.array(tagSchema).max(MAX_TAGS),
    isUnscanned: z.literal(true).optional(),
  }),
};
