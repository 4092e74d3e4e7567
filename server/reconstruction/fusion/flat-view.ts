import type { Bounds } from '../../../shared/geometry/polygon.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { type SurfaceFrame, vAxisOf } from '../../../shared/room/room.js';

/** Reads a flat xyz array in a surface's own coordinates, without allocating. */
export class FlatView {
  private readonly vAxis: Vec3;

  constructor(
    readonly frame: SurfaceFrame,
    private readonly points: Float32Array,
  ) {
    this.vAxis = vAxisOf(frame);
  }

  u(point: number): number {
    return along(this.frame.uAxis, this.points, point);
  }

  v(point: number): number {
    return along(this.vAxis, this.points, point);
  }

  /** How far the point is in front of the plane. */
  height(point: number): number {
    return along(this.frame.normal, this.points, point) - this.frame.offset;
  }

  boundsOf(members: number[]): Bounds {
    const { POSITIVE_INFINITY: FAR } = Number;
    const { min, max }: Bounds = { min: [FAR, FAR], max: [-FAR, -FAR] };
    for (const point of members) {
      const u = this.u(point);
      const v = this.v(point);
      min[0] = Math.min(min[0], u);
      max[0] = Math.max(max[0], u);
      min[1] = Math.min(min[1], v);
      max[1] = Math.max(max[1], v);
    }
    return { min, max };
  }
}

/** The component of one vector of a flat xyz array. */
export function along(direction: Vec3, vectors: Float32Array, index: number): number {
  return (
    direction[0] * vectors[3 * index] + direction[1] * vectors[3 * index + 1] + direction[2] * vectors[3 * index + 2]
  );
}

export function isWithin({ min, max }: Bounds, u: number, v: number, margin = 0): boolean {
  return u >= min[0] - margin && u <= max[0] + margin && v >= min[1] - margin && v <= max[1] + margin;
}

/** Area needs no more than every third point. */
const AREA_STRIDE = 3;

/** The area of those of a cloud's points that pass a test. */
export function areaWhere(
  { points, spacing }: { points: Float32Array; spacing: number },
  test: (point: number) => boolean,
): number {
  let count = 0;
  for (let point = 0; 3 * point < points.length; point += AREA_STRIDE) if (test(point)) count++;
  return count * AREA_STRIDE * spacing ** 2;
}

/** How far each point of a flat xyz array is along a direction. */
export function heightsAlong(up: Vec3, points: Float32Array): Float32Array {
  return new Float32Array(points.length / 3).map((_, point) => along(up, points, point));
}
