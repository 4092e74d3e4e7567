import { SUMMARIES } from '../../../server/show/game/catalogue.js';
import { checkExperience, type NamedVenue } from '../../../server/show/game/check-experience.js';
import { buildExperience } from '../../../server/show/game/experience.js';
import { CHECK_SECONDS } from '../../../shared/game/check.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { testRooms } from '../../../tests/harness/mapping-rooms.js';
import type { Figure } from '../../../tests/harness/measure.js';

/** `roomlight check` for each built-in experience, in the sample rooms and the real scans. */
export async function run(): Promise<Figure[]> {
  const venues: NamedVenue[] = [];
  for await (const { name, room, rig } of testRooms())
    venues.push({ name, venue: { room, rig: rig ?? virtualRig(room) } });
  const figures: Figure[] = [];
  for (const name of Object.keys(SUMMARIES)) {
    const players = name === 'floor-is-lava' ? 8 : undefined;
    const { rooms } = await checkExperience(await buildExperience(name), {
      venues,
      seconds: CHECK_SECONDS,
      seed: 1,
      players,
    });
    const passed = rooms.filter(({ verdict }) => verdict !== 'fail').length;
    const remarks = rooms
      .filter(({ verdict }) => verdict !== 'pass')
      .map(({ room, verdict }) => `${verdict} in ${room}`);
    figures.push({
      name,
      value: `${passed} of ${venues.length}`,
      unit: 'rooms',
      note: remarks.join('; ') || 'no warnings',
    });
  }
  return figures;
}
