import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { NamedVenue } from '../server/show/game/check-experience.js';
import { rehearsalVenue, withUnits } from '../server/show/game/venue.js';
import { Site } from '../server/site/site.js';
import { sampleVenue } from '../shared/game/testing.js';
import { SAMPLE_ROOM_NAMES } from '../shared/room/samples.js';

export interface RoomChoice {
  site?: string;
  /** A sample room, or a file that `import` reads as a room. */
  room?: string;
}

/** The room that `dev`, `check` and `render` play in. */
export async function chosenVenue({ site, room = SAMPLE_ROOM_NAMES[0] }: RoomChoice): Promise<NamedVenue> {
  if (site) return { name: basename(resolve(site)), venue: await rehearsalVenue(new Site(site)) };
  const isFile = !SAMPLE_ROOM_NAMES.includes(room) && (existsSync(room) || /[./\\]/.test(room));
  if (!isFile) return { name: room, venue: sampleVenue(room) };
  const imported = await (await import('../server/formats/import/read-room.js')).readRoomFile(room);
  return { name: basename(room), venue: withUnits({ room: imported, rig: null }) };
}
