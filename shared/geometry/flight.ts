import { addScaled, type Vec3 } from '../math/vec3.js';

export const GRAVITY: Vec3 = [0, -9.81, 0];

/** Where something in free flight is so many seconds later, or earlier. */
export function positionAt({ position, velocity }: { position: Vec3; velocity: Vec3 }, seconds: number): Vec3 {
  return addScaled(addScaled(position, velocity, seconds), GRAVITY, seconds ** 2 / 2);
}
