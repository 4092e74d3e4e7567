import { Box3, DoubleSide, Ray, Triangle, Vector3 } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import { boxAround, type TriangleMesh } from '../../geometry/mesh.js';
import { MeshCache } from '../../geometry/mesh-cache.js';
import { treeOf } from '../../geometry/mesh-tree.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Coverage } from '../../room/coverage.js';
import { shellOf } from '../../room/floor-map.js';
import { levelOf, meshOfFaces } from '../../room/generate.js';
import { piecesOf } from '../../room/outlines.js';
import type { Room, RoomMesh, Surface, SurfaceLabel, Tag } from '../../room/room.js';
import { distanceToBox, FRAGILE, KEEP_OUT } from '../../room/tags.js';

/** Where something may walk. Whatever these say, it stays out of what is tagged `fragile` or `keep-out`. */
export interface WalkLimits {
  /** The labels of the surfaces to keep to. `other` also covers all that is not flat. */
  on?: SurfaceLabel | readonly SurfaceLabel[];
  /** True keeps to what the projectors light. */
  lit?: boolean;
}

export const CELL_M = 0.1;
/** A cell lists the triangles this near its centre, so it answers for a reach of 7 cm from any point in it. */
const CELL_REACH_M = 0.16;
/** Half a palm, so that a blow at a walker does not land on what is tagged. */
const TAG_MARGIN_M = 0.05;
/** What is further under a walker than this, as the floor is under a table, is not in its way. */
const BENEATH_M = 0.03;
/** Among equally near triangles, the one that faces the point wins, and then the one that was underfoot. */
const BONUS_M = { facing: 0.002, underfoot: 0.001 };

interface Face {
  triangle: Triangle;
  normal: Vector3;
  surface: Surface | null;
}

/** The faces near a cell, and their planes as four numbers each: the normal and the offset. */
interface Cell {
  faces: Face[];
  planes: Float64Array;
}

/** The part of the terrain that is nearest a point. */
export class Contact {
  readonly foot = new Vector3();
  /** A unit vector from the foot to the point. Around an edge it turns smoothly. */
  readonly out = new Vector3(0, 1, 0);
  /** The triangle's normal, on the point's side. */
  readonly normal = new Vector3(0, 1, 0);
  distance = 0;
  /** No triangle is nearer to the point than this, whichever won. */
  clearance = 0;
  surface: Surface | null = null;

  /** 1 over a face, at least 0.57 around a box's edges and corners, and falling to 0 beyond the rim of a scan. */
  get support(): number {
    return this.out.dot(this.normal);
  }

  copy({ foot, out, normal, distance, clearance, surface }: Contact): this {
    this.foot.copy(foot);
    this.out.copy(out);
    this.normal.copy(normal);
    this.distance = distance;
    this.clearance = clearance;
    this.surface = surface;
    return this;
  }
}

export const cellOf = (metres: number): number => Math.floor(metres / CELL_M);

/** The room's mesh, with a whole floor and no holes inside its walls. */
function patchedMesh({ mesh, surfaces, plan }: Room): Omit<RoomMesh, 'colors'> {
  const color: Vec3 = [0, 0, 0];
  const floor = surfaces.findIndex(({ label }) => label === 'floor');
  const patches = meshOfFaces([
    ...plan.rooms.map((room) => ({ face: levelOf(room, 'floor'), color, index: floor })),
    ...surfaces.flatMap((surface, index) => {
      const holes = surface.label === 'wall' ? piecesOf(surface.outline).flatMap((piece) => piece.slice(1)) : [];
      return holes.map((hole) => ({ face: { ...surface, outline: [hole] }, color, index }));
    }),
  ]);
  const vertices = mesh.positions.length / 3;
  return {
    positions: Float32Array.from([...mesh.positions, ...patches.positions]),
    indices: Uint32Array.from([...mesh.indices, ...patches.indices.map((index) => index + vertices)]),
    surfaceOfTriangle: Int32Array.from([...mesh.surfaceOfTriangle, ...patches.surfaceOfTriangle]),
  };
}

const grounds = new MeshCache<{ mesh: Omit<RoomMesh, 'colors'>; tree: MeshBVH }>();

/** The room as ground to walk on. It needs no connected or closed mesh, only the nearest point of a soup of triangles. */
export class Terrain {
  readonly mesh: TriangleMesh;
  private readonly surfaceOfTriangle: Int32Array;
  private readonly tree: MeshBVH;
  private readonly barred: Tag[];
  private readonly faces = new Map<number, Face>();
  private readonly cells = new Map<number, Cell>();
  /** The first cell and the number of cells along each axis. */
  private readonly grid: { first: Vec3; size: Vec3 };
  private readonly scratch = { foot: new Vector3(), out: new Vector3(), ray: new Ray() };

  constructor(
    private readonly room: Room,
    private readonly coverage: Coverage,
  ) {
    const { mesh, tree } = grounds.get(room.mesh, shellOf(room), () => {
      const patched = patchedMesh(room);
      return { mesh: patched, tree: treeOf(patched) };
    });
    this.mesh = mesh;
    this.surfaceOfTriangle = mesh.surfaceOfTriangle;
    const { min, max } = boxAround(mesh.positions);
    const first = min.map((metres) => cellOf(metres - CELL_REACH_M)) as Vec3;
    this.grid = { first, size: max.map((metres, axis) => cellOf(metres + CELL_REACH_M) - first[axis] + 1) as Vec3 };
    this.tree = tree;
    this.barred = room.tags.filter(({ name }) => name === FRAGILE || name === KEEP_OUT);
  }

  /** A small number, which a map looks up fastest. -1 for every cell that is well outside the room. */
  keyOf(x: number, y: number, z: number): number {
    const { first, size } = this.grid;
    const i = x - first[0];
    const j = y - first[1];
    const k = z - first[2];
    return i >= 0 && j >= 0 && k >= 0 && i < size[0] && j < size[1] && k < size[2]
      ? (i * size[1] + j) * size[2] + k
      : -1;
  }

  /** Writes the contact of a point that is close to the terrain, and nearer than `within`. False if it is not. */
  contact(point: Vector3, underfoot: Vector3 | null, target: Contact, within = Number.POSITIVE_INFINITY): boolean {
    const { foot, out } = this.scratch;
    let best = Number.POSITIVE_INFINITY;
    let clearance = within;
    const { faces, planes } = this.cellAround(point);
    const bonus = BONUS_M.facing + (underfoot ? BONUS_M.underfoot : 0);
    for (let i = 0, at = 0; i < faces.length; i++, at += 4) {
      // Its plane is never further than the triangle, and much quicker to measure.
      const height = Math.abs(
        planes[at] * point.x + planes[at + 1] * point.y + planes[at + 2] * point.z - planes[at + 3],
      );
      if (height >= within || height - bonus >= best - 1e-6) continue;
      const { triangle, normal, surface } = faces[i];
      const distance = out.subVectors(point, triangle.closestPointToPoint(point, foot)).length();
      if (distance < clearance) clearance = distance;
      if (distance > 1e-9) out.divideScalar(distance);
      else out.copy(normal);
      const facing = out.dot(normal);
      const score = distance - BONUS_M.facing * Math.abs(facing) - BONUS_M.underfoot * (underfoot?.dot(out) ?? 0);
      if (!(score < best && distance < within)) continue;
      best = score;
      target.foot.copy(foot);
      target.out.copy(out);
      target.normal.copy(normal).multiplyScalar(facing < 0 ? -1 : 1);
      target.distance = distance;
      target.surface = surface;
    }
    target.clearance = clearance;
    return best < Number.POSITIVE_INFINITY;
  }

  /** The nearest point at any distance, with the normal that its triangle's winding gives. Null in an empty room. */
  nearest(point: Vector3): { foot: Vector3; normal: Vector3 } | null {
    const hit = this.mesh.indices.length > 0 ? this.tree.closestPointToPoint(point) : null;
    return hit && { foot: hit.point, normal: this.faceAt(hit.faceIndex).normal };
  }

  isClearBetween(from: Vector3, to: Vector3): boolean {
    const { ray } = this.scratch;
    ray.origin.copy(from);
    const distance = ray.direction.subVectors(to, from).length();
    if (distance < 1e-9) return true;
    ray.direction.divideScalar(distance);
    return this.tree.raycastFirst(ray, DoubleSide, 0, distance) === null;
  }

  allows({ foot, normal, surface }: Contact, { on, lit }: WalkLimits): boolean {
    const label = surface?.label ?? 'other';
    if (on && (typeof on === 'string' ? on !== label : !on.includes(label))) return false;
    return !lit || this.isLit(foot, normal);
  }

  isLit(point: Vector3, normal: Vector3): boolean {
    return this.coverage.isLit(point.toArray(), normal.toArray());
  }

  /** From a point to the nearest tag that bars walkers. */
  gapToTags(point: Vector3): number {
    let gap = Number.POSITIVE_INFINITY;
    for (const tag of this.barred) gap = Math.min(gap, distanceToBox(tag, point.toArray()));
    return gap;
  }

  /** From a contact to the nearest surface that has none of these labels and is not beneath it; `reach` at most. */
  gapToOtherSurfaces({ foot, normal }: Contact, labels: readonly string[], reach: number): number {
    const { foot: nearest, out: way } = this.scratch;
    let gap = reach;
    this.tree.shapecast({
      intersectsBounds: (node) => node.distanceToPoint(foot) < gap,
      intersectsTriangle: (triangle, index) => {
        if (labels.includes(this.room.surfaces[this.surfaceOfTriangle[index]]?.label ?? 'other')) return;
        way.subVectors(triangle.closestPointToPoint(foot, nearest), foot);
        if (way.dot(normal) > -BENEATH_M && way.length() < gap) gap = way.length();
      },
    });
    return gap;
  }

  /** Whether a step would lead into a tag that bars walkers, or deeper into its margin. One that starts inside may leave. */
  bars(from: Contact, to: Contact): boolean {
    for (const tag of this.barred) {
      const gap = distanceToBox(tag, to.foot.toArray());
      if (gap < TAG_MARGIN_M && gap < distanceToBox(tag, from.foot.toArray())) return true;
    }
    return false;
  }

  private cellAround({ x, y, z }: Vector3): Cell {
    const key = this.keyOf(cellOf(x), cellOf(y), cellOf(z));
    return this.cells.get(key) ?? this.fillCell(key, new Vector3(cellOf(x), cellOf(y), cellOf(z)));
  }

  private fillCell(key: number, cell: Vector3): Cell {
    const centre = cell.addScalar(0.5).multiplyScalar(CELL_M);
    const box = new Box3(centre.clone(), centre.clone()).expandByScalar(CELL_REACH_M);
    const found: { face: Face; distance: number }[] = [];
    if (key >= 0)
      this.tree.shapecast({
        intersectsBounds: (node) => node.intersectsBox(box),
        intersectsTriangle: (triangle, index) => {
          const distance = triangle.closestPointToPoint(centre, this.scratch.foot).distanceTo(centre);
          if (distance <= CELL_REACH_M && triangle.getArea() > 0) found.push({ face: this.faceAt(index), distance });
        },
      });
    // With the nearest first, most of the others are ruled out by their planes.
    const faces = found.sort((a, b) => a.distance - b.distance).map(({ face }) => face);
    const planes = Float64Array.from(faces.flatMap(({ triangle, normal }) => [...normal, normal.dot(triangle.a)]));
    this.cells.set(key, { faces, planes });
    return { faces, planes };
  }

  private faceAt(index: number): Face {
    const known = this.faces.get(index);
    if (known) return known;
    const { positions, indices } = this.mesh;
    const triangle = new Triangle(
      ...[0, 1, 2].map((k) => new Vector3().fromArray(positions, 3 * indices[3 * index + k])),
    );
    const surface = this.room.surfaces[this.surfaceOfTriangle[index]] ?? null;
    const normal = triangle.getNormal(new Vector3());
    const face = { triangle, normal, surface };
    this.faces.set(index, face);
    return face;
  }
}
