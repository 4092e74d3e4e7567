import { messageOf } from '../../shared/errors.js';
import type { SiteContents } from '../../shared/protocol/overview.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { Site } from './site.js';
import type { Spare } from './spare-format.js';
import { NewerFormatError } from './versioned-json.js';

/** What a site's folder holds. It is plain data, so another thread can read it. */
export interface StoredSite extends SiteContents {
  plannedRig: Rig | null;
  /** Why the rig or the room could not be read. */
  damage: Partial<Record<keyof SiteContents, string>>;
  spare: Spare | null;
}

/** One file holds either kind. */
export const sortRig = (rig: Rig | null): Pick<StoredSite, 'rig' | 'plannedRig'> =>
  rig?.planned ? { rig: null, plannedRig: rig } : { rig, plannedRig: null };

export async function readSite(site: Site): Promise<StoredSite> {
  const damage: StoredSite['damage'] = {};
  const noting =
    (part: keyof SiteContents) =>
    (error: unknown): null => {
      if (error instanceof NewerFormatError) throw error;
      damage[part] = messageOf(error);
      return null;
    };
  const rig = await site.readRig().catch(noting('rig'));
  const room = await site.readRoom().catch(noting('room'));
  return { ...sortRig(rig), room, damage, spare: await site.readSpare() };
}

export async function rollBackSite(folder: string, steps: number, present: Room | null): Promise<StoredSite> {
  const site = new Site(folder);
  await site.rollBack(steps, present);
  return readSite(site);
}
