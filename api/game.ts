export type { Button, Controller } from '../shared/game/controller.js';
export {
  type BodyContact,
  defineGame,
  type Entity,
  type Game,
  type GameDefinition,
  type Hit,
  type Impact,
  type PhysicalBody,
  type Placement,
  type Player,
  type Progress,
  type SpawnOptions,
  type Touch,
  type Trigger,
  type WalkOptions,
} from '../shared/game/definition.js';
export type { GameEvent } from '../shared/game/events.js';
export { vec } from '../shared/game/vectors.js';
export type { Quaternion } from '../shared/math/rotation.js';
export type { Vec2, Vec3 } from '../shared/math/vec3.js';
export { readClip } from '../shared/motion/clip-json.js';
export { type BodyClip, type JointPose, poseAt } from '../shared/motion/pose.js';
export type * from './game-room.js';
