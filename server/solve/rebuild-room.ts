import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { buildRoom } from '../scene/build-room.js';
import type { ScansBySensor } from '../scene/depth-view.js';
import { placeInWorld } from '../scene/world-frame.js';

/** The room from new scans. An imported rig is often in one camera's frame, and is stood upright if it gives no floor. */
export async function rebuildRoom(
  rig: Rig,
  scans: ScansBySensor,
  earlier: Room | null,
  isImported: boolean,
): Promise<{ rig?: Rig; room: Room }> {
  const room = await buildRoom(rig, scans, earlier);
  if (!isImported || room.surfaces.some(({ label }) => label === 'floor')) return { room };
  const upright = placeInWorld(rig, scans, null);
  return { rig: upright, room: await buildRoom(upright, scans, earlier) };
}
