import { boundsOf } from '../../../shared/geometry/polygon.js';
import { maxBy } from '../../../shared/math/statistics.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { type Surface, surfaceToWorld } from '../../../shared/room/room.js';

/** A wall seen from above, in world (x, z). It runs on to its corners even where they are hidden. */
export interface Wall {
  surface: Surface;
  /** The point of its foot where the surface's u is 0, and the direction of u. */
  origin: Vec2;
  direction: Vec2;
  /** Its ends, as u. */
  span: [from: number, to: number];
  topY: number;
}

const MAX_HIDDEN_CORNER_M = 0.7;
const MAX_OVERSHOOT_M = 0.12;
const MIN_CORNER_SINE = 0.25;

export const pointOnWall = ({ origin, direction }: Wall, u: number): Vec2 => [
  origin[0] + u * direction[0],
  origin[1] + u * direction[1],
];
export const inwardsOf = ({ direction }: Wall): Vec2 => [-direction[1], direction[0]];

/** A point's u, and how far it is in front of the wall. */
export function relativeTo({ origin, direction }: Wall, [x, z]: Vec2): Vec2 {
  const [dx, dz] = [x - origin[0], z - origin[1]];
  return [dx * direction[0] + dz * direction[1], dz * direction[0] - dx * direction[1]];
}

/** Where two walls' lines cross, or null if they are nearly parallel. */
export function cornerOf(a: Wall, b: Wall): Vec2 | null {
  const sine = a.direction[1] * b.direction[0] - a.direction[0] * b.direction[1];
  return Math.abs(sine) < MIN_CORNER_SINE ? null : pointOnWall(a, -relativeTo(b, a.origin)[1] / sine);
}

export function wallsOf(surfaces: Surface[]): Wall[] {
  const seen = surfaces
    .filter(({ label }) => label === 'wall')
    .map((surface): Wall => {
      const { min, max } = boundsOf(surface.outline);
      const [x, , z] = surfaceToWorld(surface, [0, (min[1] + max[1]) / 2]);
      const direction: Vec2 = [surface.uAxis[0], surface.uAxis[2]];
      return { surface, origin: [x, z], direction, span: [min[0], max[0]], topY: surfaceToWorld(surface, max)[1] };
    });
  return seen.map((wall) => {
    const endAt = (end: 0 | 1): number => {
      const outwards = end === 0 ? -1 : 1;
      const corners = seen.flatMap((other) => {
        const corner = cornerOf(wall, other);
        if (!corner) return [];
        const [u] = relativeTo(wall, corner);
        const [otherU] = relativeTo(other, corner);
        const beyond = outwards * (u - wall.span[end]);
        const otherBeyond = Math.max(0, other.span[0] - otherU, otherU - other.span[1]);
        const isNear = beyond > -MAX_OVERSHOOT_M && Math.max(beyond, otherBeyond) < MAX_HIDDEN_CORNER_M;
        return isNear ? [{ u, gap: Math.abs(beyond) + otherBeyond }] : [];
      });
      return maxBy(corners, ({ gap }) => -gap)?.u ?? wall.span[end];
    };
    return { ...wall, span: [endAt(0), endAt(1)] };
  });
}
