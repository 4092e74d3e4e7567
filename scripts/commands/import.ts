import type { ImportOptions } from '../../server/formats/import/conventions.js';
import { readRoomFile } from '../../server/formats/import/read-room.js';
import { isToolkitFile } from '../../server/formats/toolkit/conventions.js';
import { Ensemble } from '../../server/formats/toolkit/read-ensemble.js';
import { SiteModel } from '../../server/site/site-model.js';
import { type Room, SURFACE_LABELS } from '../../shared/room/room.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { printResult, say } from '../terminal.js';
import type { RoomOptions } from './room.js';

export async function importFile(file: string, options: RoomOptions & ImportOptions): Promise<void> {
  if (!isToolkitFile(file)) {
    const { notes, ...room } = await readRoomFile(file, options);
    return saveRoom(room, options, notes);
  }
  const rig = (await Ensemble.read(file)).rig();
  const { room } = await SiteModel.edit(options.site, (model) => model.importRig(rig).then(() => model));
  if (room)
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

async function saveRoom(imported: Room, options: RoomOptions, notes: string[] = []): Promise<void> {
  const site = await SiteModel.edit(options.site, async (model) => {
    const wasPlanned = model.plannedRig !== null;
    await model.importRoom(imported);
    if (wasPlanned) say('The planned units were for the earlier room, and went with it. Run "roomlight plan" again.');
    return model;
  });
  const { surfaces, plan, tags, mesh } = site.requireRoom();
  for (const note of notes) say(note);
  if (site.rig)
    say(
      'The site keeps its rig, which is only right if the room is in the same coordinates. "roomlight rollback" undoes this.',
    );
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
    { surfaces, plan, tags, triangles, notes },
    `Imported a room of ${triangles} triangles. Found: ${counts.map((pair) => pair.join(' ')).join(', ')}.`,
  );
}
