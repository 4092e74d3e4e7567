import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { buildRoom } from '../../reconstruction/build-room.js';
import type { ScansBySensor } from '../../reconstruction/fusion/depth-view.js';
import { placeInWorld } from '../../reconstruction/world-frame.js';

const hasFloor = ({ surfaces }: Room): boolean => surfaces.some(({ label }) => label === 'floor');

/** The room from new scans. An imported rig is often in one camera's frame, and is stood upright if that gives it a floor. */
export async function rebuildRoom(
  rig: Rig,
  scans: ScansBySensor,
  earlier: Room | null,
  isImported: boolean,
): Promise<{ rig?: Rig; room: Room }> {
  const room = await buildRoom(rig, scans, earlier);
  if (!isImported || hasFloor(room)) return { room };
  const upright = placeInWorld(rig, scans, null);
  const level = await buildRoom(upright, scans, earlier);
  return hasFloor(level) ? { rig: upright, room: level } : { room };
}
