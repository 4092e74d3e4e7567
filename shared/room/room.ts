import type { TriangleMesh } from '../geometry/mesh.js';
import type { Plane } from '../geometry/plane.js';
import type { Outline } from '../geometry/polygon.js';
import { joined } from '../math/arrays.js';
import { addScaled, cross, dot, scale, type Vec2, type Vec3 } from '../math/vec3.js';

export const SURFACE_LABELS = ['floor', 'wall', 'ceiling', 'table', 'seat', 'other'] as const;
export const ORIENTATIONS = ['horizontal', 'vertical', 'other'] as const;
export type SurfaceLabel = (typeof SURFACE_LABELS)[number];
export type Orientation = (typeof ORIENTATIONS)[number];

/** A flat piece of the room. Its normal points into the room. */
export interface Surface extends Plane {
  id: string;
  label: SurfaceLabel;
  /** What the label was before a tag changed it. */
  foundLabel?: SurfaceLabel;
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
  /** For each triangle, its index in `Room.surfaces`, or -1. It lies in that plane, except for shallow relief on a wall. */
  surfaceOfTriangle: Int32Array;
}

/** One walled space of the floor plan. */
export interface PlanRoom {
  id: string;
  /** In world (x, z). Pillars are holes. */
  outline: Outline;
  /** World y. The floor of an imported room need not be at 0. */
  floorY: number;
  ceilingY: number;
}

export const OPENING_KINDS = ['door', 'window'] as const;
export const OPENING_SOURCES = ['gap', 'label', 'tag'] as const;

/** A door or a window: an upright rectangle in a wall. */
export interface Opening {
  kind: (typeof OPENING_KINDS)[number];
  centre: Vec3;
  /** Level, and pointing into the room. */
  normal: Vec3;
  width: number;
  height: number;
  /** A gap in a scanned wall, a label in an imported file, or an installer's tag. */
  source: (typeof OPENING_SOURCES)[number];
}

export interface FloorPlan {
  rooms: PlanRoom[];
  openings: Opening[];
}

/** A named upright box in the world, which stays where it is when the room is scanned again. */
export interface Tag {
  /** `fragile`, `keep-out`, `door`, `window`, or the installer's own word. Several tags may share a name. */
  name: string;
  centre: Vec3;
  size: Vec3;
  /** The turn about +Y. */
  yaw: number;
  /** Relabels every surface that is mostly in the box. */
  label?: SurfaceLabel;
  /** Set on one that came in an imported file, and not from the installer. */
  source?: 'import';
}

export interface Room {
  surfaces: Surface[];
  mesh: RoomMesh;
  /** Closes the gaps of `mesh` as the projectors see it. It is painted, but holds no content and stops nothing. */
  guessed?: RoomMesh;
  plan: FloorPlan;
  tags: Tag[];
  /** It or the rig came from a file or a sample, and no scan has shown since that the two belong together. */
  isUnscanned?: true;
}

export const NO_MESH: RoomMesh = {
  positions: new Float32Array(),
  indices: new Uint32Array(),
  colors: new Uint8Array(),
  surfaceOfTriangle: new Int32Array(),
};

export function joinMeshes(first: RoomMesh, second: RoomMesh): RoomMesh {
  const vertices = first.positions.length / 3;
  return {
    positions: joined(Float32Array, [first.positions, second.positions]),
    indices: joined(Uint32Array, [first.indices, second.indices.map((index) => index + vertices)]),
    colors: joined(Uint8Array, [first.colors, second.colors]),
    surfaceOfTriangle: joined(Int32Array, [first.surfaceOfTriangle, second.surfaceOfTriangle]),
  };
}

/** The room with its guessed surface as part of its mesh, which is how light meets it. */
export function withGapsClosed(room: Room): Room {
  return room.guessed ? { ...room, mesh: joinMeshes(room.mesh, room.guessed), guessed: undefined } : room;
}

export type SurfaceFrame = Pick<Surface, 'normal' | 'offset' | 'uAxis'>;

export function vAxisOf({ normal, uAxis }: SurfaceFrame): Vec3 {
  return cross(normal, uAxis);
}

export function surfaceToWorld(surface: SurfaceFrame, [u, v]: Vec2): Vec3 {
  return addScaled(addScaled(scale(surface.normal, surface.offset), surface.uAxis, u), vAxisOf(surface), v);
}

export function worldToSurface(surface: SurfaceFrame, point: Vec3): Vec2 {
  return [dot(point, surface.uAxis), dot(point, vAxisOf(surface))];
}
