import { addScaled, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../math/vec3.js';
import { type Surface, surfaceToWorld } from '../room/room.js';

/** Planes within about 12° of each other have no line in common that a scan could place. */
const LEAST_SINE = 0.2;
/** A scanned outline stops about this far short of a corner. */
const NEAR_M = 0.15;

/** Where two surfaces meet, or would if they went on. */
export interface Hinge {
  from: Vec3;
  to: Vec3;
  /** How far the surfaces are from sharing it. */
  gapM: number;
}

export const cornersOf = (surface: Surface): Vec3[] => surface.outline.flat().map((uv) => surfaceToWorld(surface, uv));

/** Null for surfaces that are about parallel. */
export function hingeOf(a: Surface, b: Surface): Hinge | null {
  const across = cross(a.normal, b.normal);
  if (length(across) < LEAST_SINE) return null;
  const way = normalize(across);
  const origin = scale(
    addScaled(scale(cross(b.normal, across), a.offset), cross(across, a.normal), b.offset),
    1 / dot(across, across),
  );
  const [first, second] = [a, b].map((surface) => {
    const sideways = cross(way, surface.normal);
    const places = cornersOf(surface).map((corner) => subtract(corner, origin));
    const sides = places.map((place) => dot(place, sideways));
    // A floor goes on under a box, so the line crosses it.
    const isCrossed = sides.some((side) => side < -NEAR_M) && sides.some((side) => side > NEAR_M);
    const gap = isCrossed ? 0 : Math.min(...sides.map(Math.abs));
    const along = places
      .filter((_, i) => isCrossed || Math.abs(sides[i]) < gap + NEAR_M)
      .map((place) => dot(place, way));
    return { gap, start: Math.min(...along), end: Math.max(...along) };
  });
  const [start, end] = [Math.max(first.start, second.start), Math.min(first.end, second.end)];
  return {
    from: addScaled(origin, way, start),
    to: addScaled(origin, way, Math.max(start, end)),
    gapM: first.gap + second.gap + Math.max(0, start - end),
  };
}
