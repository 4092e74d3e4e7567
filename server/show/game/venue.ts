import type { Venue } from '../../../shared/mapping/game-room.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { ArrangementStore } from '../../site/arrangement-store.js';
import { readConfirmedLayout } from '../../site/layout-store.js';
import type { Site } from '../../site/site.js';

/** All that a game may know of a site, for a run that does not change it. */
export async function rehearsalVenue(site: Site): Promise<Venue> {
  const [room, rig] = [await site.requireRoom(), await site.readRig()];
  return { room, rig, layout: await readConfirmedLayout(site), arrangements: await new ArrangementStore(site).read() };
}

/** To be drawn, a room with no rig needs virtual units. */
export const withUnits = (venue: Venue): Venue & { rig: Rig } => ({
  ...venue,
  rig: venue.rig ?? virtualRig(venue.room),
});
