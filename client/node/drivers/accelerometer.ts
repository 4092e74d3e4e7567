import { length, normalize, scale, type Vec3 } from '../../../shared/math/vec3.js';

const MAX_G_ERROR = 0.2;

/** The way down, from an acceleration in units of g on our axes. At rest that points up. A sensor that is being moved has none. */
export function gravityFrom(acceleration: Vec3): Vec3 | undefined {
  return Math.abs(length(acceleration) - 1) < MAX_G_ERROR ? normalize(scale(acceleration, -1)) : undefined;
}
