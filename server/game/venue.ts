import type { Venue } from '../../shared/mapping/game-room.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';
import { ArrangementStore } from '../layout/arrangement-store.js';
import { readConfirmedLayout } from '../layout/layout-store.js';
import type { Site } from '../site/site.js';

/** All that a game may know of a site. */
export async function venueOf(site: Site, room: Room, rig: Rig | null): Promise<Venue> {
  const store = ArrangementStore.of(site);
  const layout = await readConfirmedLayout(site);
  return { room, rig, layout, arrangements: await store.read(), saveChannel: store.channelName };
}

/** A site for a run that must not change it. A room with no rig gets virtual units. */
export async function rehearsalVenue(site: Site): Promise<Venue & { rig: Rig }> {
  const room = await site.requireRoom();
  const rig = (await site.readRig()) ?? virtualRig(room);
  return { ...(await venueOf(site, room, rig)), rig, saveChannel: undefined };
}
