import type { Vec2 } from '../math/vec3.js';

/** A closed loop; the last point joins the first. */
export type Ring = Vec2[];

/** Any number of rings under the even-odd rule, so it may be concave, in pieces or have holes. */
export type Outline = Ring[];

export interface Bounds {
  min: Vec2;
  max: Vec2;
}

/** Positive when the ring runs counter-clockwise. */
export function signedArea(ring: Ring): number {
  return ring.reduce((total, [x, y], i) => {
    const [nextX, nextY] = ring[(i + 1) % ring.length];
    return total + (x * nextY - nextX * y) / 2;
  }, 0);
}

export function boundsOf(outline: Outline): Bounds {
  const min: Vec2 = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  const max: Vec2 = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const point of outline.flat()) {
    for (const axis of [0, 1]) {
      min[axis] = Math.min(min[axis], point[axis]);
      max[axis] = Math.max(max[axis], point[axis]);
    }
  }
  return { min, max };
}

/** The distance from a point to the outline's nearest edge: positive inside, negative outside. */
export function clearance(outline: Outline, [x, y]: Vec2): number {
  let inside = false;
  let nearest2 = Number.POSITIVE_INFINITY;
  for (const ring of outline) {
    for (let i = 0, previous = ring.length - 1; i < ring.length; previous = i++) {
      const ax = ring[previous][0] - x;
      const ay = ring[previous][1] - y;
      const dx = ring[i][0] - ring[previous][0];
      const dy = ring[i][1] - ring[previous][1];
      if (ay > 0 !== ring[i][1] > y && ax - (ay * dx) / dy > 0) inside = !inside;
      const along = Math.min(1, Math.max(0, -(ax * dx + ay * dy) / (dx * dx + dy * dy || 1)));
      nearest2 = Math.min(nearest2, (ax + along * dx) ** 2 + (ay + along * dy) ** 2);
    }
  }
  return Math.sqrt(nearest2) * (inside ? 1 : -1);
}
