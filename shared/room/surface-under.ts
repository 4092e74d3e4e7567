import { heightAbove } from '../geometry/plane.js';
import { clearance } from '../geometry/polygon.js';
import { maxBy } from '../math/statistics.js';
import type { Vec3 } from '../math/vec3.js';
import { type Surface, worldToSurface } from './room.js';

export const ON_SURFACE_M = 0.08;

/** The flat surface that a point lies on, or null. */
export function surfaceUnder<S extends Surface>(surfaces: readonly S[], point: Vec3): S | null {
  const gap = (surface: Surface): number => Math.abs(heightAbove(surface, point));
  const under = surfaces.filter(
    (surface) =>
      gap(surface) < ON_SURFACE_M && clearance(surface.outline, worldToSurface(surface, point)) > -ON_SURFACE_M,
  );
  return maxBy(under, (surface) => -gap(surface)) ?? null;
}
