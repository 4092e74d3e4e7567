import { Quaternion, Vector3 } from 'three';
import { Girth } from './girth.js';
import { Contact, type Terrain, type WalkLimits } from './terrain.js';

/**
 * A walker is a ball of this radius that rolls over the terrain. So it turns every corner, inward or outward, and bridges
 * any crack or gap that is narrower than itself.
 */
export const HOVER_M = 0.04;
/** Shorter than the radius, so that no stride passes through a surface. */
const STRIDE_M = 0.02;
const SLACK_M = 0.003;
const CREASE_PASSES = 4;
/** With less, the ball is rolling over a rim, towards the back of the scan. */
export const MIN_SUPPORT = 0.5;
/** A measured point may lie this far behind the surface that it is on. */
const SUNKEN_M = 0.06;

const trial = {
  centre: new Vector3(),
  way: new Vector3(),
  contact: new Contact(),
  other: new Contact(),
  turn: new Quaternion(),
};

/** A place and a heading on the terrain. */
export class Walker {
  readonly centre = new Vector3();
  readonly contact = new Contact();
  /** A unit vector at right angles to `contact.out`. */
  readonly heading = new Vector3();
  /** Its disc, and how far that is over its limits now. */
  private body: { girth: Girth; excess: number } | null = null;

  private constructor(private readonly terrain: Terrain) {}

  /** Stands on the terrain nearest a point, on the side of `up` if that faces a side. Null in an empty room. */
  static at(terrain: Terrain, point: Vector3, up: Vector3 | null, heading: Vector3): Walker | null {
    const probe = up ? point.clone().addScaledVector(up, HOVER_M / 2) : point;
    const nearest = terrain.nearest(probe);
    if (!nearest) return null;
    const out = probe.clone().sub(nearest.foot);
    const isSideKnown = out.length() > SUNKEN_M || (up && Math.abs(up.dot(nearest.normal)) > 0.5);
    if (!isSideKnown || out.length() < 1e-9) out.copy(nearest.normal);
    const walker = new Walker(terrain);
    walker.centre.copy(nearest.foot).addScaledVector(out.normalize(), HOVER_M);
    if (!walker.settle(walker.centre, out, walker.contact)) return null;
    walker.heading.copy(heading).applyQuaternion(trial.turn.setFromUnitVectors(up ?? out, walker.contact.out));
    if (!walker.face(walker.heading.clone()))
      walker.face(new Vector3(1, 0.7, 0.3)) || walker.face(new Vector3(0, 0, 1));
    return walker;
  }

  /** Heads as nearly in a direction as the surface allows. False, and no change, if that is straight out of it. */
  face(direction: Vector3): boolean {
    const { out } = this.contact;
    const along = trial.centre.copy(direction).addScaledVector(out, -direction.dot(out));
    if (!(along.lengthSq() > 1e-10)) return false;
    this.heading.copy(along).normalize();
    return true;
  }

  /** To the left, as seen from above the surface. */
  turn(angle: number): void {
    this.heading.applyAxisAngle(this.contact.out, angle);
  }

  /** The angle that `turn` needs to face a direction. */
  angleTo(direction: Vector3): number {
    const left = trial.centre.crossVectors(this.contact.out, this.heading);
    return Math.atan2(direction.dot(left), direction.dot(this.heading));
  }

  /** Goes straight on. False if the rim of the scan stopped it, or a limit that a disc of `radius` around it would cross. */
  advance(distance: number, limits: WalkLimits, radius = 0): boolean {
    if (!this.body?.girth.isFor(radius, limits)) {
      const girth = new Girth(this.terrain, radius, { on: limits.on, lit: limits.lit });
      this.body = { girth, excess: girth.excessAt(this.contact) };
    }
    const strides = Math.ceil(Math.abs(distance) / STRIDE_M);
    for (let i = 0; i < strides; i++) if (!this.stride(distance / strides, limits)) return false;
    return true;
  }

  /** Moves straight towards a centre to which the way is known to be clear. Returns the distance that it had to spare. */
  glide(to: Vector3, distance: number): number {
    const way = trial.way.subVectors(to, this.centre);
    const gap = way.length();
    this.body = null;
    this.centre.addScaledVector(way, gap > distance ? distance / gap : 1);
    if (this.terrain.contact(this.centre, this.contact.out, trial.contact)) this.standOn(trial.contact);
    this.face(way);
    return distance - gap;
  }

  private standOn(next: Contact): void {
    this.heading.applyQuaternion(trial.turn.setFromUnitVectors(this.contact.out, next.out));
    this.heading.addScaledVector(next.out, -this.heading.dot(next.out)).normalize();
    this.contact.copy(next);
  }

  private stride(length: number, limits: WalkLimits): boolean {
    const { terrain, contact } = this;
    const centre = trial.centre.copy(this.centre).addScaledVector(this.heading, length);
    const next = trial.contact;
    if (!this.settle(centre, contact.out, next)) return false;
    if (next.support < Math.min(MIN_SUPPORT, contact.support)) return false;
    if (terrain.bars(contact, next)) return false;
    // One that starts outside its limits may walk into them.
    if (!terrain.allows(next, limits) && terrain.allows(contact, limits)) return false;
    if (this.body) {
      const excess = this.body.girth.excessAt(next);
      if (Girth.isWorse(excess, this.body.excess) && terrain.allows(contact, limits)) return false;
      this.body.excess = excess;
    }
    this.centre.copy(centre);
    this.standOn(next);
    return true;
  }

  /** Moves a centre to where its ball touches the terrain. In a crease, the surface that it ran into becomes its ground. */
  private settle(centre: Vector3, underfoot: Vector3, ground: Contact): boolean {
    const { other } = trial;
    if (!this.terrain.contact(centre, underfoot, ground)) return false;
    centre.copy(ground.foot).addScaledVector(ground.out, HOVER_M);
    // On open ground, the centre has moved too little to come near anything else.
    if (ground.clearance - Math.abs(ground.distance - HOVER_M) > HOVER_M - SLACK_M) return true;
    for (let pass = 0; pass < CREASE_PASSES; pass++) {
      if (!this.terrain.contact(centre, ground.out, other, HOVER_M - SLACK_M)) break;
      centre.copy(other.foot).addScaledVector(other.out, HOVER_M);
    }
    return true;
  }
}
