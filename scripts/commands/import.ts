import { extname } from 'node:path';
import type { ImportOptions } from '../../server/formats/import/conventions.js';
import { readRoomFile } from '../../server/formats/import/read-room.js';
import { importRig } from '../../server/formats/toolkit/exchange.js';
import { Site } from '../../server/site/site.js';
import { type Room, SURFACE_LABELS } from '../../shared/room/room.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { keepingTags } from '../../shared/room/tags.js';
import { printResult, say } from '../terminal.js';
import type { RoomOptions } from './room.js';

export async function importFile(file: string, options: RoomOptions & ImportOptions): Promise<void> {
  if (extname(file).toLowerCase() !== '.xml') return saveRoom(await readRoomFile(file, options), options);
  const site = await Site.toEdit(options.site);
  const hasRoom = (await site.readRoom()) !== null;
  const rig = await importRig(file, site);
  if (hasRoom)
    say('The site keeps its room, which is only right if the rig is in the same coordinates. A scan rebuilds it.');
  const [sensors, projectors] = [rig.sensors, rig.projectors].map((devices) => devices.map(({ name }) => name));
  printResult(
    options,
    { sensors, projectors },
    `Imported a rig. Sensors: ${sensors.join(', ')}. Projectors: ${projectors.join(', ')}.`,
  );
}

export function importSample(name: string, options: RoomOptions): Promise<void> {
  return saveRoom(sampleRoom(name), options);
}

async function saveRoom(imported: Room, options: RoomOptions): Promise<void> {
  const site = await Site.toEdit(options.site);
  const [rig, earlier] = [await site.readRig(), await site.readRoom()];
  const room = keepingTags(imported, earlier);
  await site.save({ room });
  const { surfaces, plan, tags, mesh } = room;
  if (rig) say('The site keeps its rig, which is only right if the room is in the same coordinates.');
  if (tags.length > imported.tags.length) say('The site keeps its tags, where they were.');
  if (!surfaces.some(({ label }) => label === 'floor'))
    say(
      'No floor was found. If the room lies on its side, see --up. If it is tilted, run "roomlight level --floor ID".',
    );
  const kinds = [...surfaces.map(({ label }) => label), ...plan.openings.map(({ kind }) => kind)];
  const counts = [...SURFACE_LABELS, 'door', 'window']
    .map((kind) => [kind, kinds.filter((each) => each === kind).length])
    .filter(([, count]) => count !== 0);
  const triangles = mesh.surfaceOfTriangle.length;
  printResult(
    options,
    { surfaces, plan, tags, triangles },
    `Imported a room of ${triangles} triangles. Found: ${counts.map((pair) => pair.join(' ')).join(', ')}.`,
  );
}
