import { maxBy } from '../math/statistics.js';
import { addScaled, distance, type Vec3 } from '../math/vec3.js';

/** Proxy particles travel as flat floats: an id, a position and a velocity. */
export const FLOATS_PER_PARTICLE = 7;
export const PARTICLE_RADIUS_M = 0.035;
/** Particles coast between a sensor's frames, but not for long, and go when it falls silent. */
const LONGEST_COAST_SECONDS = 0.07;
const STALE_SECONDS = 0.4;

export interface Particle {
  sensor: string;
  /** Lasts while the flow carries it. */
  id: number;
  position: Vec3;
  velocity: Vec3;
}

/** The spheres that stand for players' bodies, from every sensor. */
export class ParticleCloud {
  private readonly bySensor = new Map<string, { packed: Float32Array; time: number }>();

  set(sensor: string, packed: Float32Array, time: number): void {
    this.bySensor.set(sensor, { packed, time });
  }

  /** Those whose surface is within `reach` of a point at `time`. */
  near([x, y, z]: Vec3, reach: number, time: number): Particle[] {
    const found: Particle[] = [];
    for (const [sensor, { packed: p, time: seenAt }] of this.bySensor) {
      if (time - seenAt > STALE_SECONDS) continue;
      const coast = Math.min(time - seenAt, LONGEST_COAST_SECONDS);
      for (let at = 0; at < p.length; at += FLOATS_PER_PARTICLE) {
        const squared =
          (p[at + 1] + coast * p[at + 4] - x) ** 2 +
          (p[at + 2] + coast * p[at + 5] - y) ** 2 +
          (p[at + 3] + coast * p[at + 6] - z) ** 2;
        if (squared > (reach + PARTICLE_RADIUS_M) ** 2) continue;
        const velocity: Vec3 = [p[at + 4], p[at + 5], p[at + 6]];
        found.push({
          sensor,
          id: p[at],
          position: addScaled([p[at + 1], p[at + 2], p[at + 3]], velocity, coast),
          velocity,
        });
      }
    }
    return found;
  }

  nearest(point: Vec3, reach: number, time: number): Particle | undefined {
    return maxBy(this.near(point, reach, time), ({ position }) => -distance(position, point));
  }
}
