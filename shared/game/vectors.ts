import { fromColumns, fromQuaternion, type Quaternion, rotate, toQuaternion } from '../math/rotation.js';
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  length,
  lerp,
  perpendicular,
  scale,
  subtract,
  UP,
  type Vec3,
} from '../math/vec3.js';

const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));

/** Arithmetic on `[x, y, z]`. Nothing is changed in place. */
export const vec = {
  add,
  subtract,
  scale,
  /** `a + b * factor`. */
  addScaled,
  lerp,
  dot,
  cross,
  length,
  distance,
  /** Of length 1, unless it is zero. */
  normalize,
  /** A unit vector from one point towards another. */
  direction: (from: Vec3, to: Vec3): Vec3 => normalize(subtract(to, from)),
  /** Turns a vector. With an entity's quaternion, [0, 0, 1] becomes its front and [0, 1, 0] its up. */
  rotate: (a: Vec3, quaternion: Quaternion): Vec3 => rotate(fromQuaternion(quaternion), a),
  /** The quaternion that turns the front, +Z, along a direction, with +Y as near `up` as it can be. */
  aim(direction: Vec3, up: Vec3 = UP): Quaternion {
    if (length(direction) === 0) return [0, 0, 0, 1];
    const front = normalize(direction);
    const side = cross(up, front);
    const left = length(side) > 1e-9 ? normalize(side) : perpendicular(front);
    return toQuaternion(fromColumns(left, cross(front, left), front));
  },
} as const;
