import { dot, scale, type Vec3 } from '../math/vec3.js';

/** The points for which normal · point = offset. */
export interface Plane {
  normal: Vec3;
  offset: number;
}

export interface FittedPlane extends Plane {
  centre: Vec3;
  /** The root-mean-square distance of the points from the plane. */
  thickness: number;
}

export function heightAbove({ normal, offset }: Plane, point: Vec3): number {
  return dot(normal, point) - offset;
}

/** The same plane, with its normal on the side of `direction`. */
export function facing<P extends Plane>(plane: P, direction: Vec3): P {
  return dot(plane.normal, direction) >= 0
    ? plane
    : { ...plane, normal: scale(plane.normal, -1), offset: -plane.offset };
}

/** Principal component analysis of points that arrive one at a time. */
export class PlaneFitter {
  weight = 0;
  private readonly sums = new Float64Array(9);

  reset(): void {
    this.weight = 0;
    this.sums.fill(0);
  }

  add(x: number, y: number, z: number, weight = 1): void {
    const { sums } = this;
    this.weight += weight;
    sums[0] += weight * x;
    sums[1] += weight * y;
    sums[2] += weight * z;
    sums[3] += weight * x * x;
    sums[4] += weight * x * y;
    sums[5] += weight * x * z;
    sums[6] += weight * y * y;
    sums[7] += weight * y * z;
    sums[8] += weight * z * z;
  }

  /** The least-squares plane, or null when the points lie on a line. The normal's sign is arbitrary. */
  fit(): FittedPlane | null {
    const { sums, weight } = this;
    const x = sums[0] / weight;
    const y = sums[1] / weight;
    const z = sums[2] / weight;
    let xx = sums[3] / weight - x * x;
    const xy = sums[4] / weight - x * y;
    const xz = sums[5] / weight - x * z;
    let yy = sums[6] / weight - y * y;
    const yz = sums[7] / weight - y * z;
    let zz = sums[8] / weight - z * z;

    // Newton's method climbs from zero to the characteristic polynomial's smallest root without overshooting.
    const trace = xx + yy + zz;
    const minors = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz;
    const det = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    if (!(minors > 1e-9 * trace * trace)) return null;
    let least = 0;
    for (let iteration = 0; iteration < 30; iteration++) {
      const step = (det - least * (minors - least * (trace - least))) / (minors - least * (2 * trace - 3 * least));
      least += step;
      if (!(step > 1e-9 * trace)) break;
    }

    // Each row of the shifted matrix's adjugate is a multiple of the eigenvector; the one with the largest diagonal is safest.
    xx -= least;
    yy -= least;
    zz -= least;
    const ax = yy * zz - yz * yz;
    const ay = xx * zz - xz * xz;
    const az = xx * yy - xy * xy;
    const axy = xz * yz - xy * zz;
    const axz = xy * yz - xz * yy;
    const ayz = xy * xz - yz * xx;
    const row: Vec3 = ax >= ay && ax >= az ? [ax, axy, axz] : ay >= az ? [axy, ay, ayz] : [axz, ayz, az];
    const norm = Math.sqrt(dot(row, row));
    if (!(norm > 0)) return null;
    const normal = scale(row, 1 / norm);
    const centre: Vec3 = [x, y, z];
    return { normal, offset: dot(normal, centre), centre, thickness: Math.sqrt(Math.max(0, least)) };
  }
}

/** The plane through the chosen points of a flat xyz array. */
export function fitPlane(points: ArrayLike<number>, indices: Iterable<number>): FittedPlane | null {
  const fitter = new PlaneFitter();
  for (const i of indices) fitter.add(points[3 * i], points[3 * i + 1], points[3 * i + 2]);
  return fitter.fit();
}
