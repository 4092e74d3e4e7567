import { Vector3 } from 'three';
import { enclosureOf } from '../geometry/enclosure.js';
import { fromQuaternion, type Quaternion, rotate } from '../math/rotation.js';
import { addScaled, centroid, distance, dot, normalize, subtract, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { Coverage } from '../room/coverage.js';
import { defaultEye } from '../room/eye.js';
import { floorYOf } from '../room/floor-map.js';
import { type Opening, type Room, type Surface, vAxisOf } from '../room/room.js';
import { type Box, yawOf } from './box.js';
import { Solids } from './solids.js';
import { SpaceGrid } from './space-grid.js';
import type { Target } from './spot-query.js';
import { PathFinder } from './terrain/paths.js';
import { Terrain } from './terrain/terrain.js';
import { Walker } from './terrain/walker.js';
import { Walkways } from './walkways.js';

/** A door swings this far to either side, and a window needs this much air. */
const CLEAR_OF_OPENING_M = { door: 1, window: 0.3 };
const FRAME_M = 0.05;
/** A line of sight may end this far inside a scanned surface. */
const SIGHT_MARGIN_M = 0.05;

/** What is further than this from the room is drawn in perspective, and not where it is. */
const AFLOAT_M = 0.05;

/** A door or a window, as a flat box and as the space that it needs. */
export interface OpeningSpace {
  kind: Opening['kind'];
  leaf: Box;
  zone: Box;
}

/** What is free in a room. Every mapping and the layout ask this one object. */
export class FreeSpace {
  readonly floorY: number;
  readonly coverage: Coverage;
  readonly solids: Solids;
  readonly openings: OpeningSpace[];
  private readonly emptyRoomEye: Vec3;
  private builtGrid: SpaceGrid | undefined;
  private builtWalkways: Walkways | undefined;
  private builtTerrain: Terrain | undefined;
  private builtPaths: PathFinder | undefined;

  constructor(
    readonly room: Room,
    rig: Rig | null,
  ) {
    this.floorY = floorYOf(room);
    this.emptyRoomEye = defaultEye(room, rig);
    this.coverage = new Coverage(room, rig);
    this.solids = new Solids(room, this.floorY);
    this.openings = room.plan.openings.map((opening) => spaceOf(opening, this.floorY));
  }

  get grid(): SpaceGrid {
    this.builtGrid ??= new SpaceGrid(this.room);
    return this.builtGrid;
  }

  get walkways(): Walkways {
    this.builtWalkways ??= new Walkways(
      this.grid,
      this.openings.filter(({ kind }) => kind === 'door').map(({ zone }) => zone),
    );
    return this.builtWalkways;
  }

  get terrain(): Terrain {
    this.builtTerrain ??= new Terrain(this.room, this.coverage);
    return this.builtTerrain;
  }

  get paths(): PathFinder {
    this.builtPaths ??= new PathFinder(this.terrain);
    return this.builtPaths;
  }

  /** Where a target stands: a player on the floor, and anything else on the nearest surface. Null in an empty room. */
  footingAt(target: Target): Walker | null {
    const { position, quaternion } = poseOf(target, this.floorY);
    const axis = (local: Vec3): Vector3 => new Vector3(...rotate(fromQuaternion(quaternion ?? [0, 0, 0, 1]), local));
    return Walker.at(this.terrain, new Vector3(...position), quaternion ? axis([0, 1, 0]) : null, axis([0, 0, 1]));
  }

  /** What real thing is in a box's way: a surface, null if it has no label, or undefined if there is none. */
  blockerOf(box: Box, ignored: readonly Surface[]): Surface | null | undefined {
    const crossing = this.grid.isFree(box) ? undefined : this.solids.blockerOf(box, ignored);
    return crossing === undefined && this.solids.isEnclosed(box.centre, box.yaw) ? null : crossing;
  }

  /** Where the projectors draw from. */
  eyeOf(players: readonly { head: Vec3 }[]): Vec3 {
    return players.length > 0 ? centroid(players.map(({ head }) => head)) : this.emptyRoomEye;
  }

  isAfloat(point: Vec3): boolean {
    return !this.solids.isNear(point, AFLOAT_M);
  }

  hasLineOfSight(from: Vec3, to: Vec3): boolean {
    const span = distance(from, to) - 2 * SIGHT_MARGIN_M;
    if (!(span > 0)) return true;
    const direction = normalize(subtract(to, from));
    return this.solids.raycast(addScaled(from, direction, SIGHT_MARGIN_M), direction, span) === null;
  }
}

/** Whether a convex polygon, projected onto a surface, is within its outline. */
export function liesWithin(surface: Surface, polygon: readonly Vec3[]): boolean {
  const vAxis = vAxisOf(surface);
  return enclosureOf(surface.outline).contains(polygon.map((point) => [dot(point, surface.uAxis), dot(point, vAxis)]));
}

function poseOf(target: Target, floorY: number): { position: Vec3; quaternion?: Quaternion } {
  if (Array.isArray(target)) return { position: target };
  return 'head' in target ? { position: [target.head[0], floorY, target.head[2]], quaternion: [0, 0, 0, 1] } : target;
}

function spaceOf({ kind, centre, normal, width, height }: Opening, floorY: number): OpeningSpace {
  const yaw = yawOf(normal);
  const top = centre[1] + height / 2 + FRAME_M;
  const bottom = Math.min(centre[1] - height / 2 - FRAME_M, kind === 'door' ? floorY : top);
  return {
    kind,
    leaf: { centre, yaw, size: [width, height, 0] },
    zone: {
      centre: [centre[0], (top + bottom) / 2, centre[2]],
      yaw,
      size: [width + 2 * FRAME_M, top - bottom, 2 * CLEAR_OF_OPENING_M[kind]],
    },
  };
}
