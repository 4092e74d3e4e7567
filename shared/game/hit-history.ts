import type { EntityState } from './entity-state.js';
import type { Ball } from './judge-hit.js';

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

  /** The balls of the entities that are left, as they were then. */
  *targets<E>(entities: ReadonlyMap<number, E>, ticksAgo: number): Generator<Ball & { entity: E }> {
    if (this.recorded === 0) return;
    const back = Math.min(this.recorded - 1, TICKS - 1, Math.max(0, ticksAgo));
    const { targets: t, length } = this.ring[(this.recorded - 1 - back) % TICKS];
    for (let at = 0; at < length; at += STRIDE) {
      const entity = entities.get(t[at]);
      if (entity) yield { entity, position: [t[at + 1], t[at + 2], t[at + 3]], radius: t[at + 4] };
    }
  }
}
