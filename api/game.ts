export {
  defineGame,
  type Entity,
  type Game,
  type GameDefinition,
  type GameRoom,
  type Hit,
  type Placement,
  type Player,
  type SpawnOptions,
} from '../shared/game/definition.js';
export type { Spot, SpotQuery } from '../shared/mapping/spots.js';
export type { Quaternion } from '../shared/math/rotation.js';
export type { Vec3 } from '../shared/math/vec3.js';
export type { Orientation, Surface, SurfaceLabel } from '../shared/room/room.js';
