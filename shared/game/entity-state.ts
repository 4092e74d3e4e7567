import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';

/** An entity as it travels to the pages. */
export interface EntityState {
  id: number;
  kind: string;
  position: Vec3;
  quaternion: Quaternion;
  velocity: Vec3;
  radius: number;
  data: object;
  /** In game time. */
  bornAt: number;
  lifetime: number | null;
  /** Whether the game answers a hit on it. */
  hittable: boolean;
}
