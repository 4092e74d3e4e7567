import { type Bounds, boundsOf, clearance } from '../geometry/polygon.js';
import type { Random } from '../math/random.js';
import { fromColumns, type Quaternion, toQuaternion } from '../math/rotation.js';
import { sum } from '../math/statistics.js';
import { distance, scale, type Vec2, type Vec3 } from '../math/vec3.js';
import type { Coverage } from '../room/coverage.js';
import { type Orientation, type Room, type Surface, type SurfaceLabel, surfaceToWorld, vAxisOf } from '../room/room.js';

export interface SpotQuery {
  /** The labels of the surfaces to choose from. Any by default. */
  on?: SurfaceLabel | readonly SurfaceLabel[];
  orientation?: Orientation;
  /** A disc of this radius must be flat, lit and free. 0.1 m by default. */
  radius?: number;
  /** The lowest and highest place above the floor. */
  height?: readonly [min: number, max: number];
  /** Whether a player must be able to touch it where a sensor sees the touch. */
  reachable?: boolean;
}

/** A place on a surface. */
export interface Spot {
  position: Vec3;
  /** Turns +Y onto the surface's normal. On a wall, +X is to the right and -Z is up. */
  quaternion: Quaternion;
  normal: Vec3;
  radius: number;
  /** The surface's id. */
  surface: string;
}

export interface Obstacle {
  position: Vec3;
  radius: number;
}

export const DEFAULT_RADIUS_M = 0.1;
const ATTEMPTS = 400;
const RIM: Vec2[] = Array.from({ length: 8 }, (_, i) => [Math.cos((i * Math.PI) / 4), Math.sin((i * Math.PI) / 4)]);

interface Candidate extends Bounds {
  surface: Surface;
  boxArea: number;
}

/** Random and semantic mapping: finds places for content in a room that its designer has never seen. */
export class SpotFinder {
  private readonly candidates: Candidate[];

  constructor(
    room: Room,
    private readonly coverage: Coverage,
  ) {
    this.candidates = room.surfaces
      .filter((surface) => surface.outline.length > 0)
      .map((surface) => {
        const { min, max } = boundsOf(surface.outline);
        return { surface, min, max, boxArea: (max[0] - min[0]) * (max[1] - min[1]) };
      });
  }

  /** Uniform by area over all places that satisfy the query; null when none turns up. */
  find(query: SpotQuery, obstacles: readonly Obstacle[], random: Random): Spot | null {
    const { radius = DEFAULT_RADIUS_M, height, reachable } = query;
    const candidates = this.candidates.filter(({ surface }) => matches(surface, query));
    const totalArea = sum(candidates.map(({ boxArea }) => boxArea));
    for (let attempt = 0; attempt < ATTEMPTS && totalArea > 0; attempt++) {
      const { surface, min, max } = candidateAt(candidates, random() * totalArea);
      const uv: Vec2 = [min[0] + random() * (max[0] - min[0]), min[1] + random() * (max[1] - min[1])];
      const position = surfaceToWorld(surface, uv);
      if (height && (position[1] < height[0] || position[1] > height[1])) continue;
      if (!this.coverage.isLit(position, surface.normal) || clearance(surface.outline, uv) < radius) continue;
      if (reachable && !(this.coverage.isReachable(position) && this.coverage.isSensed(position, surface.normal)))
        continue;
      if (obstacles.some((other) => distance(other.position, position) < other.radius + radius)) continue;
      const rim = RIM.map(([x, y]) => surfaceToWorld(surface, [uv[0] + radius * x, uv[1] + radius * y]));
      if (rim.every((point) => this.coverage.isLit(point, surface.normal))) return spotOn(surface, position, radius);
    }
    return null;
  }
}

function matches(surface: Surface, { on, orientation }: SpotQuery): boolean {
  return (!on || [on].flat().includes(surface.label)) && (!orientation || surface.orientation === orientation);
}

function candidateAt(candidates: Candidate[], area: number): Candidate {
  let remaining = area;
  for (const candidate of candidates) {
    remaining -= candidate.boxArea;
    if (remaining < 0) return candidate;
  }
  return candidates[candidates.length - 1];
}

function spotOn(surface: Surface, position: Vec3, radius: number): Spot {
  const quaternion = toQuaternion(fromColumns(surface.uAxis, surface.normal, scale(vAxisOf(surface), -1)));
  return { position, quaternion, normal: [...surface.normal], radius, surface: surface.id };
}
