import { boxAround, cornersOf } from '../geometry/mesh.js';
import { MeshCache } from '../geometry/mesh-cache.js';
import { boundsOf, clearance } from '../geometry/polygon.js';
import { Raster } from '../geometry/raster.js';
import { lerp, type Vec2, type Vec3 } from '../math/vec3.js';
import { areaOf } from './outlines.js';
import type { Opening, PlanRoom, Room, Tag } from './room.js';
import { middleOf } from './surface-frame.js';
import { FURNITURE, footprintOf, KEEP_OUT } from './tags.js';

/** `edge` is free floor beside a wall; `door` and `window` are free floor in front of one. */
const CELL_KINDS = ['outside', 'open', 'edge', 'door', 'window', 'blocked'] as const;
export type CellKind = (typeof CELL_KINDS)[number];

const [OUTSIDE, OPEN, EDGE, DOOR, WINDOW, BLOCKED] = CELL_KINDS.keys();
const CELL_M = 0.1;
const MAX_CELLS = 4e6;
/** Anything between these heights is in a player's way. */
const STEP_HEIGHT_M = 0.12;
const HEADROOM_M = 1.6;
const DEPTH_OF_OPENING_M = { door: 0.6, window: 0.3 };

const SHELL_LABELS = ['wall', 'floor', 'ceiling'];
const scannedObstacles = new MeshCache<Raster>();

/** The plan, and which surfaces are its floor, walls and ceiling. Few tags change that. */
export const shellOf = ({ plan, surfaces }: Room): unknown => [
  plan.rooms,
  surfaces.map(({ label }) => SHELL_LABELS.indexOf(label)),
];

/** The floor seen from above, in world (x, z). */
export class FloorMap {
  /** Each cell is an index of `CELL_KINDS`. */
  readonly raster: Raster;

  constructor(private readonly room: Room) {
    const { rooms, openings } = room.plan;
    const { min, max } = boundsOf(rooms.length > 0 ? rooms.flatMap(({ outline }) => outline) : [[[0, 0]]]);
    const cellM = Math.max(CELL_M, Math.sqrt(((max[0] - min[0]) * (max[1] - min[1])) / MAX_CELLS));
    this.raster = new Raster({ min, max }, cellM, 1);
    for (const { outline } of rooms) this.raster.fill(outline, OPEN);
    this.markEdges();
    for (const kind of ['window', 'door'])
      for (const opening of openings) if (opening.kind === kind) this.markOpening(opening);
    this.markObstacles();
  }

  kindAt(x: number, z: number): CellKind {
    return CELL_KINDS[this.raster.at(x, z)];
  }

  /** Whether there is free floor here. */
  isFree(x: number, z: number): boolean {
    const cell = this.raster.at(x, z);
    return cell !== OUTSIDE && cell !== BLOCKED;
  }

  roomAt(x: number, z: number): PlanRoom | null {
    return this.room.plan.rooms.find(({ outline }) => clearance(outline, [x, z]) >= 0) ?? null;
  }

  private markEdges(): void {
    const { cells, width } = this.raster;
    const walls = this.raster.blank();
    for (const ring of this.room.plan.rooms.flatMap(({ outline }) => outline))
      for (const [i, from] of ring.entries()) walls.line(from, ring[(i + 1) % ring.length]);
    cells.forEach((cell, i) => {
      if (cell === OPEN && [0, -1, 1, -width, width].some((step) => walls.cells[i + step])) cells[i] = EDGE;
    });
  }

  private markOpening({ kind, centre, normal, width }: Opening): void {
    const depth = DEPTH_OF_OPENING_M[kind];
    // A door is kept clear from both sides.
    const box = {
      centre: lerp(centre, [centre[0] + normal[0], 0, centre[2] + normal[2]], kind === 'door' ? 0 : depth / 2),
      size: [width, 0, kind === 'door' ? 2 * depth : depth] as Vec3,
      yaw: Math.atan2(normal[0], normal[2]),
    };
    const inFront = this.raster.blank();
    inFront.fill([footprintOf(box)]);
    this.overwrite(inFront, kind === 'door' ? DOOR : WINDOW);
  }

  private markObstacles(): void {
    const { room } = this;
    this.overwrite(
      scannedObstacles.get(room.mesh, shellOf(room), () => this.findObstacles()),
      BLOCKED,
    );
    const tagged = this.raster.blank();
    for (const tag of tagsInTheWay(room)) tagged.fill([footprintOf(tag)]);
    this.overwrite(tagged, BLOCKED);
  }

  private findObstacles(): Raster {
    const { mesh, surfaces } = this.room;
    const floorY = floorYOf(this.room);
    const obstacles = this.raster.blank();
    mesh.surfaceOfTriangle.forEach((surface, triangle) => {
      if (SHELL_LABELS.includes(surfaces[surface]?.label)) return;
      const corners = cornersOf(mesh, triangle);
      const heights = corners.map(([, y]) => y - floorY);
      if (Math.max(...heights) < STEP_HEIGHT_M || Math.min(...heights) > HEADROOM_M) return;
      const ring = corners.map(([x, , z]): Vec2 => [x, z]);
      // Skirting, frames and door leaves belong to the wall.
      if (ring.every(([x, z]) => this.isAtWall(x, z)) && this.isAtWall(...middle(ring))) return;
      obstacles.fill([ring]);
      for (const [i, from] of ring.entries()) obstacles.line(from, ring[(i + 1) % 3]);
    });
    return obstacles;
  }

  private isAtWall(x: number, z: number): boolean {
    const TRIM_M = 0.06;
    if (this.raster.at(x, z) === OPEN) return false;
    return this.room.plan.rooms.every(({ outline }) => clearance(outline, [x, z]) < TRIM_M);
  }

  private overwrite(where: Raster, kind: number): void {
    const { cells } = this.raster;
    for (let i = 0; i < cells.length; i++) if (where.cells[i] && cells[i] !== OUTSIDE) cells[i] = kind;
  }
}

const middle = ([a, b, c]: Vec2[]): Vec2 => [(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3];

/** The tags where no player can stand. */
export function tagsInTheWay(room: Room): Tag[] {
  const floorY = floorYOf(room);
  const meetsBody = ({ centre, size }: Tag): boolean =>
    centre[1] + size[1] / 2 > floorY + STEP_HEIGHT_M && centre[1] - size[1] / 2 < floorY + HEADROOM_M;
  return room.tags.filter((tag) => tag.name === KEEP_OUT || (tag.name === FURNITURE && meetsBody(tag)));
}

/** The plan's rooms, the largest first. */
export function roomsBySize({ plan }: Room): PlanRoom[] {
  return plan.rooms.toSorted((a, b) => areaOf(b.outline) - areaOf(a.outline));
}

/** The height of the floor, which is 0 unless the room was imported. */
export function floorYOf(room: Room): number {
  const [largest] = roomsBySize(room);
  if (largest) return largest.floorY;
  const floor = room.surfaces.find(({ label }) => label === 'floor');
  if (floor) return middleOf(floor)[1];
  return room.mesh.positions.length > 0 ? boxAround(room.mesh.positions).min[1] : 0;
}
