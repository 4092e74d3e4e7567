import { UP } from '../../shared/math/vec3.js';
import type { Room } from '../../shared/room/room.js';
import { numbered } from '../../shared/room/surface-frame.js';
import { insideOnly } from './fusion/inside-only.js';
import { sampleMesh } from './fusion/sample-mesh.js';
import type { ColoredMesh } from './fusion/surface-nets.js';
import { findRooms } from './plan/floor-plan.js';
import { lightMesh } from './plan/light-mesh.js';
import { findOpenings } from './plan/openings.js';
import { wallsOf } from './plan/walls.js';
import { findFloor } from './planes/find-floor.js';
import { findPlanes } from './planes/planes.js';
import { findSurfaces, MIN_SURFACE_M2 } from './planes/surfaces.js';

/** Finds the surfaces and the plan of a bare mesh, in metres with +Y up, by the same steps as for a scan. */
export async function roomFromMesh(bare: ColoredMesh): Promise<Room> {
  const cloud = insideOnly(sampleMesh(bare), bare);
  const planes = findPlanes(cloud, Math.max(MIN_SURFACE_M2, 40 * cloud.spacing ** 2));
  const floorY = findFloor(cloud, planes, UP).height;
  const { surfaces, levels } = findSurfaces(cloud, planes, floorY);
  const walls = wallsOf(surfaces);
  const rooms = findRooms(cloud, walls, levels);
  const openings = walls.flatMap((wall) => findOpenings(cloud, wall, floorY, []));
  const mesh = await lightMesh(bare, surfaces, walls, rooms, floorY);
  return { surfaces: numbered(surfaces), mesh, plan: { rooms, openings }, tags: [] };
}
