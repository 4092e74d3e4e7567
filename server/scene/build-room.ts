import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { DistanceField } from './fusion.js';
import { lightMesh } from './light-mesh.js';
import { extractSurface } from './surface-nets.js';
import { findSurfaces } from './surfaces.js';
import type { ScansBySensor } from './world-frame.js';

/** Fuses every sensor's scan into one model, and finds its surfaces. The rig must be in the room's world. */
export async function buildRoom(rig: Rig, scans: ScansBySensor, _earlier: Room | null = null): Promise<Room> {
  const field = new DistanceField();
  for (const sensor of rig.sensors) {
    const scan = scans.get(sensor.name);
    if (scan) field.integrate(sensor, scan);
  }
  const dense = extractSurface(field);
  const found = findSurfaces({ points: dense.positions, normals: dense.normals });
  return {
    surfaces: found.map(({ surface }) => surface),
    mesh: await lightMesh(dense, found),
    plan: { rooms: [], openings: [] },
    tags: [],
  };
}
