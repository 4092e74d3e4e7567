import { DoubleSide, Ray, Vector3 } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import { InputError, RefusedError } from '../errors.js';
import { MeshCache } from '../geometry/mesh-cache.js';
import { treeOf } from '../geometry/mesh-tree.js';
import { boundsOf, clearance, type Outline } from '../geometry/polygon.js';
import { Raster } from '../geometry/raster.js';
import { groupBy, sum } from '../math/statistics.js';
import { addScaled, dot, type Vec2, type Vec3 } from '../math/vec3.js';
import { FloorMap, roomsBySize } from '../room/floor-map.js';
import { type PlanRoom, type Room, type Surface, surfaceToWorld } from '../room/room.js';

/** A point that stands for a small piece of one of the room's surfaces. */
export interface Probe {
  point: Vec3;
  surface: Surface;
  /** Of the piece, along the surface's own axes. */
  sides: Vec2;
  areaM2: number;
}

/** Where a player's eyes may be. It stands for `areaM2` of free floor. */
export interface Eye {
  point: Vec3;
  areaM2: number;
}

/** An adult's and a child's, which take turns over the floor. */
const EYE_HEIGHTS_M = [1.6, 1.2];
const EYE_SPACINGS = 1.5;
/** Nobody's head is nearer to a wall than this. */
const HEAD_CLEARANCE_M = 0.25;
const IN_ROOM_M = 0.15;
/** What has something this near in front of it is hidden behind furniture. */
const HIDING_M = 0.25;
const SKIN_M = 0.05;
const MIN_WALL_M2 = 1;

const trees = new MeshCache<MeshBVH>();

/** The room of the floor plan that has this id, or else the largest. */
export function spaceOf(room: Room, id?: string): PlanRoom {
  const spaces = roomsBySize(room);
  if (spaces.length === 0)
    throw new RefusedError(
      'The room has no floor to plan units over. Import a scan that has more of its floor and walls.',
    );
  const space = id === undefined ? spaces[0] : spaces.find((each) => each.id === id);
  if (space) return space;
  throw new InputError(
    `The floor plan has no room "${id}". Its rooms are: ${spaces.map((each) => each.id).join(', ')}.`,
  );
}

/** One walled space as evenly spread points: on its free floor, its walls and its furniture, and at players' eyes. */
export class Survey {
  readonly probes: Probe[];
  readonly eyes: Eye[];
  /** Those that are large enough to measure from. */
  readonly walls: Surface[];
  private readonly tree: MeshBVH;
  private readonly ray = new Ray();

  constructor(
    readonly room: Room,
    readonly space: PlanRoom,
    spacingM: number,
  ) {
    this.tree = trees.get(room.mesh, null, () => treeOf(room.mesh));
    const map = new FloorMap(room);
    const isExposed = ({ point, surface: { label, normal } }: Probe): boolean => {
      const [x, , z] = addScaled(point, normal, IN_ROOM_M);
      if (clearance(space.outline, [x, z]) < 0) return false;
      if (label === 'floor') return map.isFree(x, z);
      const hit = this.cast(addScaled(point, normal, SKIN_M), normal, 1);
      return !hit || (hit.distance > HIDING_M && dot(hit.normal, normal) < 0);
    };
    this.probes = room.surfaces
      .filter(({ label, normal }) => label !== 'ceiling' && normal[1] > -0.5)
      .flatMap((surface) =>
        latticeIn(surface.outline, spacingM).map(({ at, sides }) => ({
          point: surfaceToWorld(surface, at),
          surface,
          sides,
          areaM2: sides[0] * sides[1],
        })),
      )
      .filter(isExposed);
    this.walls = [...groupBy(this.probes, ({ surface }) => surface)]
      .filter(([{ label }, probes]) => label === 'wall' && sum(probes.map(({ areaM2 }) => areaM2)) >= MIN_WALL_M2)
      .map(([wall]) => wall);
    this.eyes = latticeIn(space.outline, EYE_SPACINGS * spacingM)
      .filter(({ at }) => map.isFree(...at) && clearance(space.outline, at) >= HEAD_CLEARANCE_M)
      .map(({ at: [x, z], sides, isOdd }) => ({
        point: [x, space.floorY + EYE_HEIGHTS_M[Number(isOdd)], z],
        areaM2: sides[0] * sides[1],
      }));
  }

  /** The first thing along a unit direction, from either side. */
  cast(from: Vec3, direction: Vec3, far: number): { distance: number; normal: Vec3 } | null {
    this.ray.origin.fromArray(from);
    this.ray.direction.fromArray(direction);
    const hit = this.tree.raycastFirst(this.ray, DoubleSide, 0, far);
    return hit?.face ? { distance: hit.distance, normal: hit.face.normal.toArray() } : null;
  }

  isClearAround(point: Vec3, radius: number): boolean {
    return !((this.tree.closestPointToPoint(new Vector3(...point), undefined, 0, radius)?.distance ?? radius) < radius);
  }
}

/** The middles of the cells inside an outline. The cells are stretched to fit its bounds, so a rectangle's add up exactly. */
function latticeIn(outline: Outline, spacingM: number): { at: Vec2; sides: Vec2; isOdd: boolean }[] {
  const { min, max } = boundsOf(outline);
  const counts = max.map((high, axis) => Math.max(1, Math.round((high - min[axis]) / spacingM))) as Vec2;
  const sides = counts.map((count, axis) => (max[axis] - min[axis]) / count) as Vec2;
  if (!(sides[0] * sides[1] > 0)) return [];
  const raster = new Raster({ min: [0, 0], max: counts }, 1);
  raster.fill(outline.map((ring) => ring.map(([u, v]) => [(u - min[0]) / sides[0], (v - min[1]) / sides[1]])));
  return [...raster.cells.keys()]
    .filter((cell) => raster.cells[cell])
    .map((cell) => {
      const [column, row] = raster.centreOf(cell);
      return { at: [min[0] + column * sides[0], min[1] + row * sides[1]], sides, isOdd: (column + row) % 2 === 1 };
    });
}
