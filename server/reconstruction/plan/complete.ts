import { boundsOf } from '../../../shared/geometry/polygon.js';
import { Raster } from '../../../shared/geometry/raster.js';
import { median } from '../../../shared/math/statistics.js';
import { type PlanRoom, type Surface, surfaceToWorld, worldToSurface } from '../../../shared/room/room.js';
import type { DepthView } from '../fusion/depth-view.js';
import { along, FlatView } from '../fusion/flat-view.js';
import type { DistanceField } from '../fusion/fusion.js';
import type { Surfels } from '../fusion/surfels.js';
import { rectangleOf } from './openings.js';
import type { Wall } from './walls.js';

/** So light that any reading overrules a guess. */
const GUESS_WEIGHT = 0.02;
/** A reading this near the plane already stands for it. */
const NEAR_PLANE_M = 0.08;

/** Carries each wall on behind furniture and into its corners, wherever no sensor saw past it. */
export function completeWall(
  field: DistanceField,
  surfels: Surfels,
  wall: Wall,
  floorY: number,
  views: DepthView[],
): void {
  const wanted = new Raster(rectangleOf(wall, floorY), surfels.spacing);
  wanted.cells.fill(1);
  fillIn(field, surfels, wall.surface, wanted, views);
}

/** Carries the floor on under furniture. Seeing past a floor is a reflection, so it is no objection. */
export function completeFloor(field: DistanceField, surfels: Surfels, floor: Surface, room: PlanRoom): void {
  const outline = room.outline.map((ring) => ring.map(([x, z]) => worldToSurface(floor, [x, room.floorY, z])));
  const wanted = new Raster(boundsOf(outline), surfels.spacing);
  wanted.fill(outline);
  fillIn(field, surfels, floor, wanted, []);
}

function fillIn(field: DistanceField, surfels: Surfels, surface: Surface, wanted: Raster, views: DepthView[]): void {
  const flat = new FlatView(surface, surfels.points);
  const seen: number[] = [];
  for (let i = 0; i < surfels.weights.length; i++) {
    if (Math.abs(flat.height(i)) > NEAR_PLANE_M || along(surface.normal, surfels.normals, i) < 0.7) continue;
    wanted.mark(flat.u(i), flat.v(i), 0);
    if (i % 16 === 0) seen.push(i);
  }
  const color = [0, 1, 2].map((channel) => median(seen.map((i) => surfels.colors[3 * i + channel])));
  const points: number[] = [];
  wanted.cells.forEach((isWanted, i) => {
    if (!isWanted) return;
    const point = surfaceToWorld(surface, wanted.centreOf(i));
    if (!views.some((view) => view.look(point) === 'through')) points.push(...point);
  });
  field.integrate({
    points: new Float32Array(points),
    normals: new Float32Array(points.length).map((_, i) => surface.normal[i % 3]),
    colors: new Uint8Array(points.length).map((_, i) => color[i % 3]),
    weights: new Float32Array(points.length / 3).fill(GUESS_WEIGHT),
  });
}
