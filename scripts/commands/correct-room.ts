import { addTag, relevel, removeTags, tagRequestSchema } from '../../server/reconstruction/corrections.js';
import { Site } from '../../server/site/site.js';
import { parseBody } from '../../server/web/routes/routes.js';
import { radians } from '../../shared/math/scalar.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { printRoom, type RoomOptions } from './room.js';

export async function tag(name: string, options: RoomOptions & { yawDegrees: number }): Promise<void> {
  const site = await Site.toEdit(options.site);
  const request = parseBody(tagRequestSchema, { ...options, name, yaw: radians(options.yawDegrees) });
  const room = addTag(await site.requireRoom(), request);
  await site.save({ room });
  printRoom(options, room);
}

export async function untag(name: string, options: RoomOptions): Promise<void> {
  const site = await Site.toEdit(options.site);
  const room = removeTags(await site.requireRoom(), name);
  await site.save({ room });
  printRoom(options, room);
}

export async function level(options: RoomOptions & { floor?: string; up?: Vec3 }): Promise<void> {
  const site = await Site.toEdit(options.site);
  const levelled = await relevel(await site.readRig(), await site.requireRoom(), options);
  await site.save(levelled);
  printRoom(options, levelled.room);
}
