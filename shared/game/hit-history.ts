import type { Vec3 } from '../math/vec3.js';
import type { EntityState } from './state.js';

const TICKS = 60;
/** An id, a position and a radius. */
const STRIDE = 5;

/** What could be hit on each recent tick. */
export class HitHistory {
  private readonly ring = Array.from({ length: TICKS }, () => ({ targets: new Float64Array(0), length: 0 }));
  private recorded = 0;

  record(entities: ReadonlyMap<number, EntityState>): void {
    const slot = this.ring[this.recorded++ % TICKS];
    if (slot.targets.length < STRIDE * entities.size) slot.targets = new Float64Array(2 * STRIDE * entities.size);
    const { targets } = slot;
    let at = 0;
    for (const { id, position, radius, hittable } of entities.values()) {
      if (!hittable) continue;
      targets[at++] = id;
      targets[at++] = position[0];
      targets[at++] = position[1];
      targets[at++] = position[2];
      targets[at++] = radius;
    }
    slot.length = at;
  }

  /** The entity, of those that are left, whose ball was nearest a point and within `margin` of it. */
  nearest<E>(entities: ReadonlyMap<number, E>, [x, y, z]: Vec3, margin: number, ticksAgo: number): E | undefined {
    if (this.recorded === 0) return undefined;
    const back = Math.min(this.recorded - 1, TICKS - 1, Math.max(0, ticksAgo));
    const { targets: t, length } = this.ring[(this.recorded - 1 - back) % TICKS];
    let [nearest, least]: [E | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
    for (let at = 0; at < length; at += STRIDE) {
      const gap = Math.hypot(t[at + 1] - x, t[at + 2] - y, t[at + 3] - z) - t[at + 4];
      if (gap <= margin && gap < least && entities.has(t[at])) [nearest, least] = [entities.get(t[at]), gap];
    }
    return nearest;
  }
}
