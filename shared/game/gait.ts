import { addScaled, cross, distance, lerp, normalize, subtract, UP, type Vec3 } from '../math/vec3.js';
import type { Foot } from './definition.js';

/** As shares of the height of the head. */
const STEP = { length: 0.35, aside: 0.06, lift: 0.05 };

/** Two feet that take turns to keep up with a body. */
export class Gait {
  private readonly planted: Vec3[];
  private ahead: Vec3 = [0, 0, -1];
  private swinging = 0;
  /** How far the swinging foot is through its step, from 0 to 1. */
  private swung = 0;

  constructor(
    private position: Vec3,
    private readonly headHeight: number,
  ) {
    this.planted = [this.beside(0), this.beside(1)];
  }

  get feet(): Foot[] {
    return this.planted.map((from, side) => {
      if (side !== this.swinging || this.swung === 0) return { position: [...from], isDown: true };
      const lift = STEP.lift * this.headHeight * Math.sin(Math.PI * this.swung);
      return { position: addScaled(lerp(from, this.landing(), this.swung), UP, lift), isDown: false };
    });
  }

  follow(position: Vec3): void {
    const walked = distance(position, this.position);
    if (walked > 0) this.ahead = normalize(subtract(position, this.position));
    this.position = position;
    this.swung = walked > 0 ? this.swung + walked / (STEP.length * this.headHeight) : 0;
    if (walked === 0) this.planted.splice(0, 2, this.beside(0), this.beside(1));
    if (this.swung < 1) return;
    this.planted[this.swinging] = this.landing();
    [this.swinging, this.swung] = [1 - this.swinging, 0];
  }

  private beside(side: number): Vec3 {
    return addScaled(this.position, cross(this.ahead, UP), (2 * side - 1) * STEP.aside * this.headHeight);
  }

  private landing(): Vec3 {
    return addScaled(this.beside(this.swinging), this.ahead, (STEP.length * this.headHeight) / 2);
  }
}
