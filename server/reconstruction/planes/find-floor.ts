import { radians } from '../../../shared/math/scalar.js';
import { maxBy, quantile, sum } from '../../../shared/math/statistics.js';
import { cross, dot, perpendicular, type Vec3 } from '../../../shared/math/vec3.js';
import { along, areaWhere, FlatView, heightsAlong, isWithin } from '../fusion/flat-view.js';
import type { EvenCloud } from '../fusion/surfels.js';
import type { FoundPlane } from './planes.js';

export interface Floor {
  /** Along `up`. */
  height: number;
  /** False when no floor was seen. The lowest points then stand in for it, or a usual room's height under the ceiling. */
  isSeen: boolean;
  /** The largest piece of it that was seen. */
  plane?: FoundPlane;
  /** Whether a point is a mirror image under the floor. */
  isReflection(point: number): boolean;
}

const LEVEL_COSINE = Math.cos(radians(8));
const SAME_LEVEL_M = 0.05;
const BELOW_M = 0.12;
/** Furniture is lower than this, so what lies further under a plane, with nothing between, is a ghost of the sensor's. */
const FAR_BELOW_M = 1.5;
const MIN_FLOOR_M2 = 0.15;
const MIN_CEILING_M2 = 1;
export const USUAL_CEILING_M = 2.5;
const MAX_CANDIDATES = 12;
/** A floor has at most this share of the room under it. A mesh does not say what is a reflection, so it gets more. */
const MAX_SHARE_BELOW = { sensed: 0.015, mesh: 0.06 };

/**
 * The lowest real level plane. What lies under a plane counts against it, unless the sensor saw it through that plane,
 * as it sees a reflection. `eyeOf` gives the sensor's position for a point.
 */
export function findFloor(cloud: EvenCloud, planes: FoundPlane[], up: Vec3, eyeOf?: (point: number) => Vec3): Floor {
  const { points, normals } = cloud;
  const level = planes.filter(({ normal, areaM2 }) => dot(normal, up) > LEVEL_COSINE && areaM2 >= MIN_FLOOR_M2);
  const allowedM2 = (points.length / 3) * cloud.spacing ** 2 * MAX_SHARE_BELOW[eyeOf ? 'sensed' : 'mesh'];
  const candidates = level.slice(0, MAX_CANDIDATES).flatMap((plane) => {
    const height = dot(plane.centre, up);
    const uAxis = perpendicular(up);
    const vAxis = cross(up, uAxis);
    const view = new FlatView({ normal: up, offset: height, uAxis }, points);
    const extent = view.boundsOf(plane.members);
    const isReflection = (point: number): boolean => {
      if (!eyeOf || view.height(point) > -BELOW_M) return false;
      if (view.height(point) < -FAR_BELOW_M) return true;
      const eye = eyeOf(point);
      const above = dot(eye, up) - height;
      const share = above / (above - view.height(point));
      const u = dot(eye, uAxis) * (1 - share) + view.u(point) * share;
      const v = dot(eye, vAxis) * (1 - share) + view.v(point) * share;
      return above > 0 && isWithin(extent, u, v, -SAME_LEVEL_M);
    };
    const isUnder = (point: number): boolean =>
      view.height(point) < -BELOW_M && along(up, normals, point) > -0.5 && !isReflection(point);
    if (areaWhere(cloud, isUnder) > allowedM2) return [];
    const sameLevel = level.filter(({ centre }) => Math.abs(dot(centre, up) - height) < SAME_LEVEL_M);
    return [{ height, plane, isSeen: true, isReflection, areaM2: sum(sameLevel.map(({ areaM2 }) => areaM2)) }];
  });
  const floor = maxBy(candidates, ({ areaM2 }) => areaM2);
  if (floor) return floor;
  const lowest = quantile(heightsAlong(up, points), 0.002) || 0;
  const ceiling =
    eyeOf && planes.find(({ normal, areaM2 }) => dot(normal, up) < -LEVEL_COSINE && areaM2 > MIN_CEILING_M2);
  const height = ceiling ? Math.min(lowest, dot(ceiling.centre, up) - USUAL_CEILING_M) : lowest;
  return { height, isSeen: false, isReflection: () => false };
}
