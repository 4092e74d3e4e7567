import { Vector3 } from 'three';
import { Contact, type Terrain, type WalkLimits } from './terrain.js';

/** It looks this much further than it must, and can then go that far before it looks again. */
const FORESIGHT_M = 0.3;
const RIM_POINTS = 8;
const FLAT_COSINE = 0.95;
const HAIR_M = 1e-6;

const probe = {
  across: new Vector3(),
  along: new Vector3(),
  rim: new Vector3(),
  above: new Vector3(),
  ground: new Contact(),
};

/** A walker's disc, all of which must keep to its limits. It still turns corners as a small ball does. */
export class Girth {
  private readonly labels: readonly string[] | null;
  /** Within this distance of this point, no other surface is near. */
  private readonly clear = { around: new Vector3(), within: -1 };

  constructor(
    private readonly terrain: Terrain,
    readonly radius: number,
    private readonly limits: WalkLimits,
  ) {
    this.labels = limits.on ? [limits.on].flat() : null;
  }

  isFor(radius: number, { on, lit }: WalkLimits): boolean {
    return (
      radius === this.radius && lit === this.limits.lit && (on === this.limits.on || `${on}` === `${this.limits.on}`)
    );
  }

  /** How far the disc reaches over its limits there, in metres. 0 where it fits. */
  excessAt(contact: Contact): number {
    const { terrain, radius } = this;
    if (radius === 0) return 0;
    const overTags = Math.max(0, radius - terrain.gapToTags(contact.foot));
    return overTags + this.overOtherSurfaces(contact) + (this.limits.lit ? radius * this.darkShare(contact) : 0);
  }

  /** One that starts over its limits may go anywhere but further over. */
  static isWorse(excess: number, before: number): boolean {
    return excess > before + HAIR_M;
  }

  private overOtherSurfaces(contact: Contact): number {
    const { clear, radius, labels } = this;
    if (!labels || contact.foot.distanceTo(clear.around) < clear.within) return 0;
    const gap = this.terrain.gapToOtherSurfaces(contact, labels, radius + FORESIGHT_M);
    clear.around.copy(contact.foot);
    clear.within = gap - radius;
    return Math.max(0, radius - gap);
  }

  /** Of its rim. A part that is beyond a corner is not on this surface, and is judged when the walker gets there. */
  private darkShare({ foot, out, normal, distance }: Contact): number {
    const { across, along, rim, above, ground } = probe;
    const { terrain } = this;
    across
      .set(Math.abs(normal.x) < 0.9 ? 1 : 0, Math.abs(normal.x) < 0.9 ? 0 : 1, 0)
      .cross(normal)
      .setLength(this.radius);
    along.crossVectors(normal, across);
    let dark = 0;
    for (let i = 0; i < RIM_POINTS; i++) {
      const angle = (2 * Math.PI * i) / RIM_POINTS;
      rim.copy(foot).addScaledVector(across, Math.cos(angle)).addScaledVector(along, Math.sin(angle));
      if (terrain.isLit(rim, normal)) continue;
      rim.addScaledVector(normal, distance);
      const isOpenGround = terrain.contact(rim, normal, ground) && ground.out.dot(normal) > FLAT_COSINE;
      if (isOpenGround && terrain.isClearBetween(above.copy(foot).addScaledVector(out, distance), rim)) dark++;
    }
    return dark / RIM_POINTS;
  }
}
