export {
  defineGame,
  type Entity,
  type Game,
  type GameDefinition,
  type Hit,
  type Placement,
  type Player,
  type SpawnOptions,
} from '../shared/game/definition.js';
export type { Quaternion } from '../shared/math/rotation.js';
export type { Vec3 } from '../shared/math/vec3.js';
export type * from './game-room.js';
