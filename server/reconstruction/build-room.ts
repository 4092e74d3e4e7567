import { UP } from '../../shared/math/vec3.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { carryOver } from './carry-over.js';
import { type ScansBySensor, viewsOf } from './fusion/depth-view.js';
import { DistanceField, VOXEL_M } from './fusion/fusion.js';
import { smoothRims } from './fusion/rims.js';
import { extractSurface } from './fusion/surface-nets.js';
import { gatherSurfels, type Surfels } from './fusion/surfels.js';
import { guessGaps } from './gaps.js';
import { completeFloor, completeWall } from './plan/complete.js';
import { findRooms } from './plan/floor-plan.js';
import { lightMesh } from './plan/light-mesh.js';
import { findOpenings } from './plan/openings.js';
import { wallsOf } from './plan/walls.js';
import { findFloor } from './planes/find-floor.js';
import { findPlanes } from './planes/planes.js';
import { findSurfaces, MIN_SURFACE_M2 } from './planes/surfaces.js';
import type { DepthlessLight } from './stripe-points.js';

/** Fuses every sensor's scan into one model, and finds its surfaces and its plan. The rig's +Y must be up. */
export async function buildRoom(
  rig: Rig,
  scans: ScansBySensor,
  earlier: Room | null = null,
  stripes: DepthlessLight[] = [],
): Promise<Room> {
  const views = viewsOf(rig, scans);
  let { surfels, field, planes } = fuse(gatherSurfels(views, VOXEL_M));
  const { seenBy } = surfels;
  const floor = findFloor(surfels, planes, UP, (point) => views[seenBy[point]].worldFromSensor.translation);
  if (seenBy.some((_, point) => floor.isReflection(point)))
    ({ surfels, field, planes } = fuse(except(surfels, floor.isReflection)));

  const { surfaces, levels } = findSurfaces(surfels, planes, floor.height);
  const walls = wallsOf(surfaces);
  const rooms = findRooms(surfels, walls, levels);
  const openings = walls.flatMap((wall) => findOpenings(surfels, wall, floor.height, views));

  for (const wall of walls) completeWall(field, surfels, wall, floor.height, views);
  const ground = surfaces.find(({ label }) => label === 'floor');
  if (ground) for (const room of rooms) completeFloor(field, surfels, ground, room);
  const dense = extractSurface(field);
  smoothRims(dense);
  const mesh = await lightMesh(dense, surfaces, walls, rooms, floor.height);
  const room: Room = { surfaces, mesh, plan: { rooms, openings }, tags: [] };
  return carryOver({ ...room, guessed: guessGaps(room, rig, views, stripes) }, earlier);
}

function fuse(surfels: Surfels): { surfels: Surfels; field: DistanceField; planes: ReturnType<typeof findPlanes> } {
  const field = new DistanceField();
  field.integrate(surfels);
  field.settle(surfels);
  return { surfels, field, planes: findPlanes(surfels, MIN_SURFACE_M2) };
}

function except(surfels: Surfels, isDropped: (point: number) => boolean): Surfels {
  const isKept = surfels.seenBy.map((_, point) => Number(!isDropped(point)));
  const ofTriple = (_: number, i: number): boolean => isKept[Math.floor(i / 3)] > 0;
  return {
    spacing: surfels.spacing,
    points: surfels.points.filter(ofTriple),
    normals: surfels.normals.filter(ofTriple),
    colors: surfels.colors.filter(ofTriple),
    weights: surfels.weights.filter((_, i) => isKept[i]),
    seenBy: surfels.seenBy.filter((_, i) => isKept[i]),
  };
}
