import type { TriangleMesh } from '../geometry/mesh.js';
import type { Plane } from '../geometry/plane.js';
import type { Outline } from '../geometry/polygon.js';
import { addScaled, cross, dot, scale, type Vec2, type Vec3 } from '../math/vec3.js';

export const SURFACE_LABELS = ['floor', 'wall', 'ceiling', 'table', 'seat', 'other'] as const;
export const ORIENTATIONS = ['horizontal', 'vertical', 'other'] as const;
export type SurfaceLabel = (typeof SURFACE_LABELS)[number];
export type Orientation = (typeof ORIENTATIONS)[number];

/** A flat piece of the room. Its normal points into the room. */
export interface Surface extends Plane {
  id: string;
  label: SurfaceLabel;
  orientation: Orientation;
  areaM2: number;
  /** The first axis of the surface's own coordinates. The second is normal × uAxis, which is up on a wall. */
  uAxis: Vec3;
  /** In the surface's own coordinates, which are metres. */
  outline: Outline;
}

export interface RoomMesh extends TriangleMesh {
  /** sRGB for each vertex. */
  colors: Uint8Array;
  /** For each triangle, its index in `Room.surfaces`, or -1. */
  surfaceOfTriangle: Int32Array;
}

export interface Room {
  surfaces: Surface[];
  mesh: RoomMesh;
}

type SurfaceFrame = Pick<Surface, 'normal' | 'offset' | 'uAxis'>;

export function vAxisOf({ normal, uAxis }: SurfaceFrame): Vec3 {
  return cross(normal, uAxis);
}

export function surfaceToWorld(surface: SurfaceFrame, [u, v]: Vec2): Vec3 {
  return addScaled(addScaled(scale(surface.normal, surface.offset), surface.uAxis, u), vAxisOf(surface), v);
}

export function worldToSurface(surface: SurfaceFrame, point: Vec3): Vec2 {
  return [dot(point, surface.uAxis), dot(point, vAxisOf(surface))];
}
