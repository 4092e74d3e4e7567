import { Box3, DoubleSide, FrontSide, Matrix4, Ray, Sphere, Triangle, Vector3 } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import { MeshCache } from '../geometry/mesh-cache.js';
import { treeOf } from '../geometry/mesh-tree.js';
import { heightAbove } from '../geometry/plane.js';
import { clearance } from '../geometry/polygon.js';
import { addScaled, dot, lerp, UP, type Vec2, type Vec3 } from '../math/vec3.js';
import { type Room, type Surface, worldToSurface } from '../room/room.js';
import { type Box, bottomOf, frontOf, reachAlong, topOf } from './box.js';

/** Whatever faces up, as high as this above the floor, is the top of furniture, and all under it counts as solid. */
export const TALLEST_FURNITURE_M = 2.25;
export const MIN_TOP_COSINE = 0.7;
/** A scan's roughness: what rests on a surface may dip this far into the mesh. */
export const SKIN_M = 0.03;
const SAME_FACE_M = 0.001;

const trees = new MeshCache<MeshBVH>();

interface MeshHit {
  position: Vec3;
  /** Towards the ray's origin. */
  normal: Vec3;
  distance: number;
  surface: Surface | null;
}

/** The part of a convex polygon where `coordinate` is from `low` to `high`. */
export function clipToSlab(polygon: Vec3[], coordinate: (point: Vec3) => number, low: number, high: number): Vec3[] {
  const keep = (points: Vec3[], depthOf: (point: Vec3) => number): Vec3[] => {
    const kept: Vec3[] = [];
    for (let i = 0; i < points.length; i++) {
      const next = points[(i + 1) % points.length];
      const here = depthOf(points[i]);
      const there = depthOf(next);
      if (here >= 0) kept.push(points[i]);
      if (here >= 0 !== there >= 0) kept.push(lerp(points[i], next, here / (here - there)));
    }
    return kept;
  };
  return keep(
    keep(polygon, (point) => coordinate(point) - low),
    (point) => high - coordinate(point),
  );
}

/** A radiator or a screen counts as its wall, and stands out from it. */
function isFlush({ a, b, c }: Triangle, surface: Surface): boolean {
  return [a, b, c].every((corner) => heightAbove(surface, corner.toArray()) < SKIN_M);
}

/** Exact questions to the room's mesh. */
export class Solids {
  private readonly tree: MeshBVH;
  private readonly bounds = new Box3();
  private readonly local = { box: new Box3(), triangle: new Triangle(), normal: new Vector3() };

  constructor(
    private readonly room: Room,
    private readonly floorLevel: number,
  ) {
    this.tree = trees.get(room.mesh, null, () => treeOf(room.mesh));
  }

  /** `direction` is a unit vector. */
  raycast(origin: Vec3, direction: Vec3, maxDistance = Number.POSITIVE_INFINITY): MeshHit | null {
    const ray = new Ray(new Vector3(...origin), new Vector3(...direction));
    const hit = this.tree.raycastFirst(ray, DoubleSide, 0, maxDistance);
    if (!hit?.face) return null;
    const { normal } = hit.face;
    if (normal.dot(ray.direction) > 0) normal.negate();
    const surface = this.surfaceOf(hit.faceIndex ?? -1);
    return { position: hit.point.toArray(), normal: normal.toArray(), distance: hit.distance, surface };
  }

  /** Whether some of the room is within `reach` of a point. */
  isNear(point: Vec3, reach: number): boolean {
    return this.tree.intersectsSphere(new Sphere(new Vector3(...point), reach));
  }

  /** What passes through a box, or stands over it as furniture does: a surface, null if unlabelled, else undefined. */
  blockerOf(box: Box, ignored: readonly Surface[]): Surface | null | undefined {
    const { bounds, local } = this;
    const [x, z] = [reachAlong(box, Math.PI / 2), reachAlong(box, 0)];
    const roof = Math.max(topOf(box), this.floorLevel + TALLEST_FURNITURE_M);
    bounds.min.set(box.centre[0] - x, bottomOf(box), box.centre[2] - z);
    bounds.max.set(box.centre[0] + x, roof, box.centre[2] + z);
    local.box.max.fromArray(box.size).multiplyScalar(0.5);
    local.box.min.copy(local.box.max).negate();
    const boxFromWorld = new Matrix4()
      .makeRotationY(box.yaw)
      .setPosition(...box.centre)
      .invert();
    let blocker: Surface | null | undefined;
    this.tree.shapecast({
      intersectsBounds: (node) => node.intersectsBox(bounds),
      intersectsTriangle: (triangle, index) => {
        const surface = this.surfaceOf(index);
        if (surface && ignored.includes(surface) && isFlush(triangle, surface)) return false;
        const isTop = surface?.label !== 'ceiling' && triangle.getNormal(local.normal).y > MIN_TOP_COSINE;
        local.box.max.y = (isTop ? roof : topOf(box)) - box.centre[1];
        local.triangle.a.copy(triangle.a).applyMatrix4(boxFromWorld);
        local.triangle.b.copy(triangle.b).applyMatrix4(boxFromWorld);
        local.triangle.c.copy(triangle.c).applyMatrix4(boxFromWorld);
        if (local.box.intersectsTriangle(local.triangle)) blocker = surface;
        return blocker !== undefined;
      },
    });
    return blocker;
  }

  /** Whether anything stands on a disc of a surface, from `near` to `far` out of it. */
  coversDisc(surface: Surface, centre: Vec3, radius: number, [near, far]: Vec2): boolean {
    const { normal, offset } = surface;
    const middle = addScaled(centre, normal, (near + far) / 2);
    const half = normal.map(
      (part) => radius * Math.sqrt(Math.max(0, 1 - part * part)) + (Math.abs(part) * (far - near)) / 2,
    );
    this.bounds.setFromCenterAndSize(new Vector3(...middle), new Vector3().fromArray(half).multiplyScalar(2));
    const uv = worldToSurface(surface, centre);
    return this.tree.shapecast({
      intersectsBounds: (node) => node.intersectsBox(this.bounds),
      intersectsTriangle: ({ a, b, c }, index) => {
        if (this.surfaceOf(index) === surface) return false;
        const part = clipToSlab(
          [a.toArray(), b.toArray(), c.toArray()],
          (point) => dot(point, normal) - offset,
          near,
          far,
        );
        return part.length > 0 && clearance([part.map((point) => worldToSurface(surface, point))], uv) > -radius;
      },
    });
  }

  /** Whether a point is inside a pillar or the like, whose backs are around it. One side may be open, towards a wall. */
  isEnclosed(point: Vec3, yaw = 0): boolean {
    const ray = new Ray(new Vector3(...point));
    let open = 0;
    for (let side = 0; side < 4 && open < 2; side++) {
      ray.direction.fromArray(frontOf({ yaw: yaw + (side * Math.PI) / 2 }));
      const hit = this.tree.raycastFirst(ray, DoubleSide);
      const isBack = hit?.face && hit.face.normal.dot(ray.direction) > 0;
      if (!isBack || this.tree.raycastFirst(ray, FrontSide, 0, hit.distance + SAME_FACE_M)) open++;
    }
    return open < 2;
  }

  /** Whether a point is within or under furniture. */
  isRoofed(point: Vec3): boolean {
    const headroom = this.floorLevel + TALLEST_FURNITURE_M - point[1];
    if (headroom <= 0) return false;
    return this.tree
      .raycast(new Ray(new Vector3(...point), new Vector3(...UP)), DoubleSide, 0, headroom)
      .some(
        ({ face, faceIndex }) =>
          (face?.normal.y ?? 0) > MIN_TOP_COSINE && this.surfaceOf(faceIndex ?? -1)?.label !== 'ceiling',
      );
  }

  private surfaceOf(triangle: number): Surface | null {
    return this.room.surfaces[this.room.mesh.surfaceOfTriangle[triangle]] ?? null;
  }
}
