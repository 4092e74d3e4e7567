import type { Venue } from '../../../shared/mapping/game-room.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { ArrangementStore } from '../../site/arrangement-store.js';
import { readConfirmedLayout } from '../../site/layout-store.js';
import type { Site } from '../../site/site.js';

/** All that a game may know of a site. */
export async function venueOf(site: Site, room: Room, rig: Rig | null): Promise<Venue> {
  const store = ArrangementStore.of(site);
  const layout = await readConfirmedLayout(site);
  return { room, rig, layout, arrangements: await store.read(), saveChannel: store.channelName };
}

/** A site for a run that must not change it. */
export async function rehearsalVenue(site: Site): Promise<Venue> {
  return { ...(await venueOf(site, await site.requireRoom(), await site.readRig())), saveChannel: undefined };
}

/** To be drawn, a room with no rig needs virtual units. */
export const withUnits = (venue: Venue): Venue & { rig: Rig } => ({
  ...venue,
  rig: venue.rig ?? virtualRig(venue.room),
});
