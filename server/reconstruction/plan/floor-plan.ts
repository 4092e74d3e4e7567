import { boxAround } from '../../../shared/geometry/mesh.js';
import { boundsOf, type Ring, signedArea } from '../../../shared/geometry/polygon.js';
import { Raster } from '../../../shared/geometry/raster.js';
import { maxBy } from '../../../shared/math/statistics.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { areaOfPiece } from '../../../shared/room/outlines.js';
import type { PlanRoom } from '../../../shared/room/room.js';
import type { EvenCloud } from '../fusion/surfels.js';
import { USUAL_CEILING_M } from '../planes/find-floor.js';
import { closeGaps, traceRegions } from '../planes/opencv.js';
import type { Levels } from '../planes/shell.js';
import { cornerOf, inwardsOf, pointOnWall, relativeTo, type Wall } from './walls.js';

const CELL_M = 0.05;
const MAX_CELLS = 4e6;
const MIN_ROOM_M2 = 1.5;
/** The band behind a wall that is no room's, which cuts off window sills and door recesses. */
const WALL_THICKNESS_M = 0.08;
const SNAP_M = 0.16;

/**
 * Finds the rooms. A ray from each step of each wall marks the floor that it crosses, up to the wall opposite or the last
 * thing seen. The marks merge, the walls cut them apart, and each piece's outline is drawn onto its walls' lines.
 */
export function findRooms({ points, normals }: EvenCloud, walls: Wall[], { floorY, ceilingY }: Levels): PlanRoom[] {
  const { min, max } = boxAround(points);
  const ends = walls.flatMap((wall) => wall.span.map((u) => pointOnWall(wall, u)));
  const corners: Vec2[] = points.length > 0 ? [[min[0], min[2]], [max[0], max[2]], ...ends] : ends;
  if (corners.length === 0) return [];
  const bounds = boundsOf([corners]);
  const cellM = Math.max(
    CELL_M,
    Math.sqrt(((bounds.max[0] - bounds.min[0]) * (bounds.max[1] - bounds.min[1])) / MAX_CELLS),
  );
  const seen = new Raster(bounds, cellM, 8);
  for (let i = 0; i < points.length; i += 3) if (Math.abs(normals[i + 1]) > 0.7) seen.mark(points[i], points[i + 2]);

  const barriers = new Int32Array(seen.cells.length).fill(-1);
  walls.forEach((wall, index) => {
    const [inX, inZ] = inwardsOf(wall);
    for (let u = wall.span[0]; u <= wall.span[1]; u += cellM / 3) {
      const [x, z] = pointOnWall(wall, u);
      for (let back = 0; back <= Math.max(WALL_THICKNESS_M, 1.5 * cellM); back += cellM / 3)
        barriers[seen.indexAt(x - back * inX, z - back * inZ)] = index;
    }
  });
  const inside = seen.blank();
  inside.cells.set(seen.cells);
  const fronts = new Set(walls.flatMap((wall) => castRays(wall, walls, barriers, seen, inside)));
  closeGaps(inside, 5);
  barriers.forEach((wall, i) => {
    if (wall >= 0) inside.cells[i] = 0;
  });

  const top = ceilingY ?? walls.reduce((highest, { topY }) => Math.max(highest, topY), floorY + USUAL_CEILING_M);
  const islands = inside.islands().filter((island) => island.length * cellM ** 2 >= MIN_ROOM_M2);
  // What is glimpsed through a door or a window has no wall of its own, and is not a room.
  const walled = islands.filter((island) => island.some((i) => fronts.has(i)));
  return (walled.length > 0 ? walled : islands)
    .flatMap((island) => {
      const mask = inside.blank();
      for (const i of island) mask.cells[i] = 1;
      return traceRegions(mask, 1, 1.5);
    })
    .map(([outer, ...holes]) =>
      [outer, ...holes.filter((hole) => isWalled(hole, walls))].map((ring) => ontoWalls(ring, walls)),
    )
    .map((piece) => piece.filter((ring, i) => i === 0 || Math.abs(signedArea(ring)) > cellM ** 2))
    .filter((piece) => areaOfPiece(piece) >= MIN_ROOM_M2)
    .sort((a, b) => areaOfPiece(b) - areaOfPiece(a))
    .map((outline, i) => ({ id: `room-${i + 1}`, outline, floorY, ceilingY: top }));
}

/** Marks what the wall's rays cross, and returns the cells where they start. */
function castRays(wall: Wall, walls: Wall[], barriers: Int32Array, seen: Raster, inside: Raster): number[] {
  const [inX, inZ] = inwardsOf(wall);
  const step = seen.cellM / 2;
  const starts: number[] = [];
  for (let u = wall.span[0] + step; u < wall.span[1]; u += step) {
    const [x, z] = pointOnWall(wall, u);
    const crossed: number[] = [];
    let trusted = 0;
    for (let distance = step; ; distance += step) {
      const i = seen.indexAt(x + distance * inX, z + distance * inZ);
      if (i < 0) break;
      const met = barriers[i] < 0 ? wall : walls[barriers[i]];
      if (met !== wall) {
        const [metX, metZ] = inwardsOf(met);
        if (metX * inX + metZ * inZ < -0.3) trusted = crossed.length;
        break;
      }
      crossed.push(i);
      if (seen.cells[i]) trusted = crossed.length;
    }
    for (let k = 0; k < trusted; k++) inside.cells[crossed[k]] = 1;
    if (trusted > 4) starts.push(crossed[4]);
  }
  return starts;
}

function gapTo(wall: Wall, point: Vec2): number {
  const [u, ahead] = relativeTo(wall, point);
  return Math.hypot(ahead, Math.max(0, wall.span[0] - u, u - wall.span[1]));
}

/** A hole is a pillar if it has walls, and otherwise floor that was not seen. */
function isWalled(hole: Ring, walls: Wall[]): boolean {
  return 2 * hole.filter((point) => walls.some((wall) => gapTo(wall, point) < SNAP_M)).length > hole.length;
}

function ontoWalls(ring: Ring, walls: Wall[]): Ring {
  const moved = ring.map((point) => {
    const near = walls.filter((wall) => gapTo(wall, point) < SNAP_M && relativeTo(wall, point)[1] > -WALL_THICKNESS_M);
    const wall = maxBy(near, (each) => -gapTo(each, point));
    if (!wall) return point;
    const corner = near
      .map((other) => cornerOf(wall, other))
      .find((at) => at && Math.hypot(at[0] - point[0], at[1] - point[1]) < 2 * SNAP_M);
    return corner ?? pointOnWall(wall, relativeTo(wall, point)[0]);
  });
  // Corners that now coincide, or lie in a line, go.
  const STRAIGHT_M2 = 1e-4;
  for (let i = 0; i < moved.length && moved.length > 3; i++) {
    const bend = signedArea([moved[(i + moved.length - 1) % moved.length], moved[i], moved[(i + 1) % moved.length]]);
    if (Math.abs(bend) > STRAIGHT_M2) continue;
    moved.splice(i, 1);
    i = Math.max(-1, i - 2);
  }
  return moved;
}
