import type { CapturedDevices } from '../../../calibration/capture.js';
import { placeReflections } from '../../../calibration/photometry/place-reflections.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { buildRoom } from '../../reconstruction/build-room.js';
import type { DepthlessLight } from '../../reconstruction/stripe-points.js';
import { placeInWorld } from '../../reconstruction/world-frame.js';

export interface RoomInput {
  solved: Rig;
  devices: CapturedDevices;
  stripes: DepthlessLight[];
  earlier: { rig: Rig | null; room: Room | null };
  /** Some devices were held in place, so the rig is in the earlier world already. */
  isAnchored: boolean;
}

/** Stands a solved rig upright, and builds the room around it. */
export async function modelRoom({
  solved,
  devices,
  stripes,
  earlier,
  isAnchored,
}: RoomInput): Promise<{ rig: Rig; room: Room }> {
  const scans = new Map(devices.sensors.map(({ name, scan }) => [name, scan]));
  const rig = isAnchored ? { ...solved, up: earlier.rig?.up } : placeInWorld(solved, scans, earlier.rig, earlier.room);
  const room = await buildRoom(rig, scans, earlier.room, stripes);
  return { rig: placeReflections(rig, devices.projectors, room.mesh), room };
}

export type ModelRoom = typeof modelRoom;
