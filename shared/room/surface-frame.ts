import type { Plane } from '../geometry/plane.js';
import { boundsOf } from '../geometry/polygon.js';
import { radians } from '../math/scalar.js';
import { addScaled, cross, dot, normalize, UP, type Vec3 } from '../math/vec3.js';
import { areaOf } from './outlines.js';
import {
  type Orientation,
  type Surface,
  type SurfaceFrame,
  type SurfaceLabel,
  surfaceToWorld,
  worldToSurface,
} from './room.js';

const LEVEL_SINE = Math.sin(radians(10));

export function orientationOf(normal: Vec3): Orientation {
  if (Math.abs(normal[1]) < LEVEL_SINE) return 'vertical';
  return Math.hypot(normal[0], normal[2]) < LEVEL_SINE ? 'horizontal' : 'other';
}

/** Gravity sets the axes of a plane that is not level, and `principal` those of one that is. */
export function frameOf({ normal, offset }: Plane, principal: Vec3 = [1, 0, 0]): SurfaceFrame {
  const isLevel = orientationOf(normal) === 'horizontal';
  const uAxis = normalize(isLevel ? addScaled(principal, normal, -dot(principal, normal)) : cross(UP, normal));
  return { normal, offset, uAxis };
}

/** A surface, as yet without an id, from rings of points in its plane. */
export function surfaceFrom(label: SurfaceLabel, normal: Vec3, rings: Vec3[][], principal?: Vec3): Surface {
  const frame = frameOf({ normal, offset: dot(normal, rings[0][0]) }, principal);
  const outline = rings.map((ring) => ring.map((point) => worldToSurface(frame, point)));
  return { id: '', label, orientation: orientationOf(normal), ...frame, areaM2: areaOf(outline), outline };
}

/** The middle of the rectangle around a surface. */
export function middleOf(surface: Surface): Vec3 {
  const { min, max } = boundsOf(surface.outline);
  return surfaceToWorld(surface, [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2]);
}

/** Gives each surface without an id the first of `wall-1`, `wall-2` and so on that is not used or `retired`. */
export function numbered(surfaces: Surface[], retired: string[] = []): Surface[] {
  const used = new Set([...retired, ...surfaces.map(({ id }) => id)]);
  const counts = new Map<SurfaceLabel, number>();
  return surfaces.map((surface) => {
    if (surface.id) return surface;
    let count = (counts.get(surface.label) ?? 0) + 1;
    while (used.has(`${surface.label}-${count}`)) count++;
    counts.set(surface.label, count);
    return { ...surface, id: `${surface.label}-${count}` };
  });
}
