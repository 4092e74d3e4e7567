import { cornersOf } from '../../../shared/geometry/mesh.js';
import { boundsOf, type Outline } from '../../../shared/geometry/polygon.js';
import { Raster } from '../../../shared/geometry/raster.js';
import { median, sum } from '../../../shared/math/statistics.js';
import type { Vec2, Vec3 } from '../../../shared/math/vec3.js';
import { levelOf, meshOfFaces } from '../../../shared/room/generate.js';
import { areaOf, areaOfPiece, piecesOf, union, within } from '../../../shared/room/outlines.js';
import { joinMeshes, type Room, surfaceToWorld, worldToSurface } from '../../../shared/room/room.js';
import type { ColoredMesh } from '../fusion/surface-nets.js';
import { closeGaps, traceRegions } from '../planes/opencv.js';
import { wallsOf } from './walls.js';

const FLOOR_COLOR: Vec3 = [200, 200, 200];
/** Walls that end lower than this were not seen down to their feet. */
const MIN_WALL_HEIGHT_M = 1.8;
const CELL_M = 0.03;
const MAX_CELLS = 2e6;
/** What lies between these heights over a gap in the floor is furniture, which explains it. */
const FURNITURE_M = { low: 0.1, high: 1.6 };
const MIN_HOLE_M2 = 0.1;

/** The mesh with a floor between its walls, or null if `found`, its room, has a floor or nothing to lay one by. */
export function withFloorLaid(mesh: ColoredMesh, found: Room): ColoredMesh | null {
  const { surfaces, plan } = found;
  if (plan.rooms.length === 0 || surfaces.some(({ label }) => label === 'floor')) return null;
  const [{ floorY }] = plan.rooms;
  const walls = wallsOf(surfaces).filter(({ topY }) => topY - floorY >= MIN_WALL_HEIGHT_M);
  if (walls.length < 2) return null;
  const feet = walls.map(({ surface }) => surfaceToWorld(surface, boundsOf(surface.outline).min)[1]);
  // The walls' outlines are a cell short of their feet, and the mesh's own lowest corners there are not.
  const near = mesh.positions.filter((y, i) => i % 3 === 1 && Math.abs(y - Math.min(floorY, median(feet))) < CELL_M);
  const y = near.length > 0 ? median(near) : floorY;
  const floors = plan.rooms.map((room) => ({
    face: levelOf({ ...room, floorY: y }, 'floor'),
    color: FLOOR_COLOR,
    index: -1,
  }));
  return joinMeshes({ ...mesh, surfaceOfTriangle: new Int32Array() }, meshOfFaces(floors));
}

/**
 * Scanners miss floor that is dark, glossy or underfoot. This carries the mesh's floor on to the whole plan, and the
 * surface on to wherever no furniture stands. A floor with no such hole is left as it is.
 */
export function withFloorMended(room: Room): { room: Room; mendedM2: number } {
  const { surfaces, mesh, plan } = room;
  const index = surfaces.findIndex(({ label }) => label === 'floor');
  if (index < 0 || plan.rooms.length === 0) return { room, mendedM2: 0 };
  const floor = surfaces[index];
  const flat = (point: Vec3): Vec2 => worldToSurface(floor, point);
  const whole = plan.rooms.flatMap(({ outline, floorY }) =>
    outline.map((ring) => ring.map(([x, z]) => flat([x, floorY, z]))),
  );
  const bounds = boundsOf(whole);
  const seen = new Raster(bounds, Math.max(CELL_M, Math.sqrt(areaOf(whole) / MAX_CELLS)), 4);
  const furniture = seen.blank();
  const shades: number[][] = [[], [], []];
  mesh.surfaceOfTriangle.forEach((surface, triangle) => {
    const corners = cornersOf(mesh, triangle);
    const heights = corners.map(([, y]) => y - plan.rooms[0].floorY);
    const isFloor = surfaces[surface]?.label === 'floor';
    if (!isFloor && (Math.max(...heights) < FURNITURE_M.low || Math.min(...heights) > FURNITURE_M.high)) return;
    (isFloor ? seen : furniture).fill([corners.map(flat)]);
    if (isFloor)
      for (const [channel, list] of shades.entries()) list.push(mesh.colors[3 * mesh.indices[3 * triangle] + channel]);
  });
  // A scan of furniture has holes too.
  closeGaps(furniture, 9);

  const [inside, outlined] = [whole, floor.outline].map((outline) => {
    const mask = seen.blank();
    mask.fill(outline);
    return mask.cells;
  });
  const isMissing = (cell: number): boolean => inside[cell] > 0 && !seen.cells[cell];
  const isHole = (cell: number): boolean => isMissing(cell) && !furniture.cells[cell];
  const isAdded = (cell: number): boolean =>
    isHole(cell) || (inside[cell] > 0 && seen.cells[cell] > 0 && !outlined[cell]);
  const areaWhere = (test: typeof isHole): number =>
    sum(seen.cells.map((_, cell) => Number(test(cell)))) * seen.cellM ** 2;
  if (areaWhere(isAdded) < MIN_HOLE_M2) return { room, mendedM2: 0 };

  // A traced outline runs through its outermost cells, so each region is grown to overlap what is there.
  const steps = [-2, -1, 0, 1, 2].flatMap((row) => [-2, -1, 0, 1, 2].map((column) => row * seen.width + column));
  const grown = (test: typeof isHole): Outline => {
    const mask = seen.blank();
    for (let cell = 0; cell < mask.cells.length; cell++)
      if (test(cell)) for (const step of steps) mask.cells[cell + step] = 1;
    return within(union(traceRegions(mask, 1, 0.8)), whole);
  };
  const pieces = piecesOf(union([...piecesOf(floor.outline), ...piecesOf(grown(isAdded))]));
  const outline = pieces.filter((piece) => areaOfPiece(piece) >= MIN_HOLE_M2).flat();
  const color = shades.map((list, channel) => (list.length > 0 ? median(list) : FLOOR_COLOR[channel])) as Vec3;
  const patch = meshOfFaces([{ face: { ...floor, outline: grown(isMissing) }, color, index }]);
  return {
    room: {
      ...room,
      surfaces: surfaces.with(index, { ...floor, outline, areaM2: areaOf(outline) }),
      mesh: joinMeshes(mesh, patch),
    },
    mendedM2: areaWhere(isHole),
  };
}
