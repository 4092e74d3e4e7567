import { centroid, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { floorYOf } from './floor-map.js';
import type { Room } from './room.js';

const STANDING_EYE_M = 1.6;

/** The viewpoint while no player is tracked: someone who stands among the projectors, or else amid the plan. */
export function defaultEye(room: Room, rig: Rig | null): Vec3 {
  const places = rig?.projectors.length
    ? rig.projectors.map(({ worldFromProjector }) => worldFromProjector.translation)
    : (room.plan.rooms[0]?.outline[0] ?? [[0, 0]]).map(([x, z]): Vec3 => [x, 0, z]);
  const [x, , z] = centroid(places);
  return [x, floorYOf(room) + STANDING_EYE_M, z];
}
