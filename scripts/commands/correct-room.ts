import { addTag, relevel, removeTags, tagRequestSchema } from '../../server/reconstruction/corrections.js';
import { type SiteChange, SiteModel } from '../../server/site/site-model.js';
import { parseBody } from '../../server/web/routes/routes.js';
import { radians } from '../../shared/math/scalar.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { printRoom, type RoomOptions } from './room.js';

function correct(options: RoomOptions, change: (model: SiteModel) => SiteChange | Promise<SiteChange>): Promise<void> {
  return SiteModel.edit(options.site, async (model) => {
    const changed = await change(model);
    await model.commit(() => changed);
    printRoom(options, model.requireRoom());
  });
}

export function tag(name: string, options: RoomOptions & { yawDegrees: number }): Promise<void> {
  const request = parseBody(tagRequestSchema, { ...options, name, yaw: radians(options.yawDegrees) });
  return correct(options, (model) => ({ room: addTag(model.requireRoom(), request) }));
}

export function untag(name: string, options: RoomOptions): Promise<void> {
  return correct(options, (model) => ({ room: removeTags(model.requireRoom(), name) }));
}

export function level(options: RoomOptions & { floor?: string; up?: Vec3 }): Promise<void> {
  return correct(options, (model) => relevel(model.soundRig() ?? model.plannedRig, model.requireRoom(), options));
}
