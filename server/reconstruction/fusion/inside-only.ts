import { BackSide, DoubleSide, Ray, type Side, Vector3 } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import { boxAround, type TriangleMesh } from '../../../shared/geometry/mesh.js';
import { treeOf } from '../../../shared/geometry/mesh-tree.js';
import { sum } from '../../../shared/math/statistics.js';
import type { EvenCloud } from './surfels.js';

const PROBES = 400;
/** A model has solid walls when this share of its area is the outer face of one. A scan has next to none. */
const MIN_OUTER_SHARE = 0.08;
/** With less, it has no floor by which to tell inside from outside. */
const MIN_INNER_SHARE = 0.15;
const THICKEST_WALL_M = 0.8;
const JUST_AHEAD_M = 0.02;
/** Clears a floor that juts out a little under the outer walls. */
const WELL_AHEAD_M = 0.3;

const [UP, DOWN] = [new Vector3(0, 1, 0), new Vector3(0, -1, 0)];

/**
 * A modeller's walls are solids, with faces out of doors and faces buried in each other. This leaves the points of those
 * that are in the room. A mesh with a single skin keeps them all.
 */
export function insideOnly(cloud: EvenCloud, mesh: TriangleMesh): EvenCloud {
  const count = cloud.points.length / 3;
  if (count === 0) return cloud;
  const model = new Model(mesh, cloud);
  const probes = Array.from({ length: PROBES }, (_, i) => Math.floor((count * (i + 0.5)) / PROBES));
  const outer = probes.filter((point) => model.isOutside(point) && model.isOnSolid(point));
  if (outer.length < MIN_OUTER_SHARE * PROBES) return cloud;
  const isKept = new Uint8Array(count).map((_, point) => Number(!model.isOutside(point) && !model.isBuried(point)));
  if (sum(isKept) < MIN_INNER_SHARE * count) return cloud;
  const ofKept = (_: number, i: number): boolean => isKept[Math.floor(i / 3)] > 0;
  return { ...cloud, points: cloud.points.filter(ofKept), normals: cloud.normals.filter(ofKept) };
}

class Model {
  private readonly tree: MeshBVH;
  private readonly top: number;
  private readonly ray = new Ray();
  private readonly normal = new Vector3();

  constructor(
    mesh: TriangleMesh,
    private readonly cloud: EvenCloud,
  ) {
    this.tree = treeOf(mesh);
    this.top = boxAround(mesh.positions).max[1];
  }

  /** Above it all, or with no floor in front. */
  isOutside(point: number): boolean {
    if (this.standAt(point, JUST_AHEAD_M).y > this.top) return true;
    if (this.normal.y < 0.5) this.standAt(point, WELL_AHEAD_M);
    return !Number.isFinite(this.distanceAlong(DOWN, DoubleSide));
  }

  /** A face that is written once for each side is a solid too, of no thickness. */
  isOnSolid(point: number): boolean {
    this.standAt(point, JUST_AHEAD_M);
    return this.distanceAlong(this.normal.negate(), BackSide) < THICKEST_WALL_M;
  }

  /** From within a solid, a ray leaves more solids than it enters. */
  isBuried(point: number): boolean {
    this.standAt(point, JUST_AHEAD_M);
    this.ray.direction.copy(UP);
    return sum(this.tree.raycast(this.ray, DoubleSide).map(({ face }) => Math.sign(face?.normal.y ?? 0))) > 0;
  }

  private standAt(point: number, ahead: number): Vector3 {
    this.normal.fromArray(this.cloud.normals, 3 * point);
    return this.ray.origin.fromArray(this.cloud.points, 3 * point).addScaledVector(this.normal, ahead);
  }

  private distanceAlong(direction: Vector3, side: Side): number {
    this.ray.direction.copy(direction);
    return this.tree.raycastFirst(this.ray, side)?.distance ?? Number.POSITIVE_INFINITY;
  }
}
