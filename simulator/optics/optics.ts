import { intoDevice, intoRoom, minus, type Stance, type Vector } from '../vectors.js';

/** A true lens where it truly is. */
export interface Optics {
  width: number;
  height: number;
  focalX: number;
  focalY: number;
  centreX: number;
  centreY: number;
  /** Of r², r⁴ and r⁶. The product's model of a projector stops at r⁴. */
  radial: Vector;
  /** The same powers in a polynomial that divides the first, for the strong barrel of a wide lens. */
  radialBelow?: Vector;
  /** The two terms of a lens whose elements are not quite centred. No simulated device tells the product of them. */
  tangential?: [number, number];
  stance: Stance;
}

/** Where the polynomial is no longer trusted: a little beyond the corner of any simulated image. */
const maxRadius2 = ({ width, height, focalX, focalY, centreX, centreY, radialBelow }: Optics): number =>
  (radialBelow ? 2.5 : 1.25) *
  ((Math.max(centreX, width - centreX) / focalX) ** 2 + (Math.max(centreY, height - centreY) / focalY) ** 2);

const polynomial = (terms: Vector, radius2: number): number =>
  1 + radius2 * (terms[0] + radius2 * (terms[1] + radius2 * terms[2]));

/** Maps between pixels and directions in the device's own axes, without allocating. */
export class Imager {
  /** The result of the last call. */
  x = 0;
  y = 0;
  private readonly limit2: number;

  constructor(readonly optics: Optics) {
    this.limit2 = maxRadius2(optics);
  }

  /** Sets x and y to the direction, one metre ahead, of a pixel. False in a corner that no ray reaches. */
  toDirection(column: number, row: number): boolean {
    const { focalX, focalY, centreX, centreY } = this.optics;
    this.x = (column - centreX) / focalX;
    this.y = (row - centreY) / focalY;
    this.decentre(-1);
    const { x, y } = this;
    const seen2 = x * x + y * y;
    let bulge = 1;
    for (let step = 0; step < 40; step++) {
      const next = this.bulgeAt(seen2 / (bulge * bulge));
      const settled = Math.abs(next - bulge) < 1e-7;
      bulge = next;
      if (!settled) continue;
      this.x = x / bulge;
      this.y = y / bulge;
      return bulge > 0.5;
    }
    return false;
  }

  /** Sets x and y to the pixel of a point. False when it is not in front of the lens. */
  toPixel(right: number, down: number, ahead: number): boolean {
    const { focalX, focalY, centreX, centreY } = this.optics;
    const x = right / ahead;
    const y = down / ahead;
    const radius2 = x * x + y * y;
    const bulge = this.bulgeAt(radius2);
    this.x = x * bulge;
    this.y = y * bulge;
    this.decentre(1);
    this.x = centreX + focalX * this.x;
    this.y = centreY + focalY * this.y;
    return ahead > 0 && radius2 < this.limit2;
  }

  get isInImage(): boolean {
    return this.x > -0.5 && this.y > -0.5 && this.x < this.optics.width - 0.5 && this.y < this.optics.height - 0.5;
  }

  /** The direction in the room of a pixel, one metre long along the optical axis. */
  rayOf(column: number, row: number): Vector | null {
    return this.toDirection(column, row) ? intoRoom(this.optics.stance, [this.x, this.y, 1]) : null;
  }

  pixelOf(point: Vector): [column: number, row: number] | null {
    const { stance } = this.optics;
    return this.toPixel(...intoDevice(stance, minus(point, stance.origin))) && this.isInImage ? [this.x, this.y] : null;
  }

  /** By how much the lens stretches a direction at this squared distance from its axis. */
  bulgeAt(radius2: number): number {
    const { radial, radialBelow } = this.optics;
    return polynomial(radial, radius2) / (radialBelow ? polynomial(radialBelow, radius2) : 1);
  }

  /** The terms are so small that applying them with the opposite sign undoes them. */
  private decentre(sign: number): void {
    const { tangential } = this.optics;
    if (!tangential) return;
    const { x, y } = this;
    const radius2 = x * x + y * y;
    this.x += sign * (2 * tangential[0] * x * y + tangential[1] * (radius2 + 2 * x * x));
    this.y += sign * (2 * tangential[1] * x * y + tangential[0] * (radius2 + 2 * y * y));
  }
}
