export type { Button, Controller } from '../shared/game/controller.js';
export type { Action, Setting, Settings, SettingValues, StaffWords } from '../shared/game/controls.js';
export { defineGame } from '../shared/game/define-game.js';
export type {
  BodyContact,
  Entity,
  Foot,
  Game,
  GameDefinition,
  Hit,
  Impact,
  PhysicalBody,
  Placement,
  Player,
  PlayerBody,
  Progress,
  SpawnOptions,
  Touch,
  Trigger,
  WalkOptions,
} from '../shared/game/definition.js';
export type { GameEvent } from '../shared/game/events.js';
export { vec } from '../shared/game/vectors.js';
export type { Quaternion } from '../shared/math/rotation.js';
export type { Vec2, Vec3 } from '../shared/math/vec3.js';
export { readClip } from '../shared/motion/clip-json.js';
export { type BodyClip, type JointPose, poseAt } from '../shared/motion/pose.js';
export type { ShaderInput } from '../shared/shows/isf-header.js';
export type { ShowFile, ShowLayer, ShowScene } from '../shared/shows/show-file.js';
export type * from './game-room.js';
