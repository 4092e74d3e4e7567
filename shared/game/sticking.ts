import { maxBy } from '../math/statistics.js';
import { add, distance, subtract, type Vec3 } from '../math/vec3.js';
import type { Entity } from './definition.js';
import type { Particle, ParticleCloud } from './particles.js';

const GRAB_M = 0.1;
/** A body part moves up to this far between two frames of a slow sensor. */
const FOLLOW_M = 0.4;
const LET_GO_SECONDS = 0.5;

interface Bond {
  carrier: Particle;
  offset: Vec3;
  heldAt: number;
}

/** Keeps entities on the bodies that they are stuck to. */
export class Sticking {
  private readonly bonds = new Map<Entity, Bond>();

  constructor(private readonly cloud: ParticleCloud) {}

  has(entity: Entity): boolean {
    return this.bonds.has(entity);
  }

  stick(entity: Entity, time: number): boolean {
    const carrier = this.cloud.nearest(entity.position, entity.radius + GRAB_M, time);
    if (carrier) this.bonds.set(entity, { carrier, offset: subtract(entity.position, carrier.position), heldAt: time });
    return carrier !== undefined;
  }

  release(entity: Entity): void {
    this.bonds.delete(entity);
  }

  step(time: number): void {
    for (const [entity, bond] of this.bonds) {
      const { sensor, id, position } = bond.carrier;
      const near = this.cloud.near(position, FOLLOW_M, time);
      // When its particle ends, the nearest one takes over.
      const carrier =
        near.find((each) => each.id === id && each.sensor === sensor) ??
        maxBy(near, (each) => -distance(each.position, position));
      if (carrier) {
        Object.assign(bond, { carrier, heldAt: time });
        entity.position = add(carrier.position, bond.offset);
        entity.velocity = carrier.velocity;
      } else if (time - bond.heldAt > LET_GO_SECONDS) this.bonds.delete(entity);
    }
  }
}
