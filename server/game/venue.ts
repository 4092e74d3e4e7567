import type { Venue } from '../../shared/mapping/game-room.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import type { Site } from '../site/site.js';

/** All that a game may know of a site. */
export async function venueOf(_site: Site, room: Room, rig: Rig | null): Promise<Venue> {
  return { room, rig };
}
