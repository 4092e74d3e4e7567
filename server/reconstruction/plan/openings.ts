import { boundsOf } from '../../../shared/geometry/polygon.js';
import { Raster } from '../../../shared/geometry/raster.js';
import { addScaled, dot, length, normalize, subtract, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';
import { type Opening, surfaceToWorld, worldToSurface } from '../../../shared/room/room.js';
import type { DepthView } from '../fusion/depth-view.js';
import { FlatView } from '../fusion/flat-view.js';
import type { EvenCloud } from '../fusion/surfels.js';
import { closeGaps } from '../planes/opencv.js';
import { pointOnWall, type Wall } from './walls.js';

const CELL_M = 0.05;
/** Anything set further back than this is a gap in the wall. */
const RECESS_M = 0.06;
/** In a mesh, furniture this near a wall explains a hole behind it. */
const HIDING_DEPTH_M = 0.8;
const DOOR = { maxSill: 0.25, minHeight: 1.5, minWidth: 0.55, maxWidth: 2.6 };
const WINDOW = { minSide: 0.4, minTop: 1.4, minFramed: 0.75 };
const MIN_FILL = 0.6;

/** A wall's rectangle from the floor to its top, in the surface's own coordinates. */
export function rectangleOf(wall: Wall, floorY: number): { min: Vec2; max: Vec2 } {
  const [x, z] = pointOnWall(wall, wall.span[0]);
  const [bottom, top] = [floorY, wall.topY].map((y) => worldToSurface(wall.surface, [x, y, z])[1]);
  return { min: [wall.span[0], bottom], max: [wall.span[1], Math.max(bottom, top)] };
}

/** Doors and windows: rectangular gaps in a wall that nothing in front of it explains. A mesh has no `views`. */
export function findOpenings(cloud: EvenCloud, wall: Wall, floorY: number, views: DepthView[]): Opening[] {
  const { surface } = wall;
  const rectangle = rectangleOf(wall, floorY);
  const solid = new Raster(rectangle, Math.max(CELL_M, 2 * cloud.spacing));
  const flat = new FlatView(surface, cloud.points);
  const ahead = views.length > 0 ? RECESS_M : HIDING_DEPTH_M;
  for (let point = 0; 3 * point < cloud.points.length; point++) {
    const height = flat.height(point);
    if (height > -RECESS_M && height < ahead) solid.mark(flat.u(point), flat.v(point));
  }
  const gaps = solid.blank();
  solid.cells.forEach((isSolid, i) => {
    if (
      !isSolid &&
      (views.length === 0 || isSeenEmpty(views, surfaceToWorld(surface, gaps.centreOf(i)), surface.normal))
    )
      gaps.cells[i] = 1;
  });
  // Glazing bars do not make two windows of one.
  closeGaps(gaps, 3);
  return gaps.islands().flatMap((island): Opening[] => {
    const { min, max } = boundsOf([island.map((i) => gaps.centreOf(i))]);
    // Cells that hold any of the frame count as solid, so the gap is on average one cell larger than those that are empty.
    const [width, height] = [0, 1].map((axis) => max[axis] - min[axis] + 2 * gaps.cellM);
    if (island.length * gaps.cellM ** 2 < MIN_FILL * (width - gaps.cellM) * (height - gaps.cellM)) return [];
    const [sill, top] = [min[1] - rectangle.min[1], max[1] - rectangle.min[1]];
    const isDoor = sill < DOOR.maxSill && height >= DOOR.minHeight && width >= DOOR.minWidth && width <= DOOR.maxWidth;
    const isWindow =
      Math.min(width, height) >= WINDOW.minSide &&
      top >= WINDOW.minTop &&
      framedShare(island, gaps, solid) >= WINDOW.minFramed;
    if (!isDoor && !isWindow) return [];
    const tall = isDoor ? top + gaps.cellM : height;
    const centre = surfaceToWorld(surface, [(min[0] + max[0]) / 2, max[1] + gaps.cellM - tall / 2]);
    const normal = normalize([surface.normal[0], 0, surface.normal[2]]);
    return [{ kind: isDoor ? 'door' : 'window', centre, normal, width, height: tall, source: 'gap' }];
  });
}

/** Glass gives no reading, but neither does a wall that is far off or seen edge-on. */
function isSeenEmpty(views: DepthView[], point: Vec3, normal: Vec3): boolean {
  const SURE = { rangeM: 6, cosine: 0.35, beyondM: 0.25 };
  return views.some((view) => {
    const sighting = view.look(point);
    if (sighting !== 'through' && sighting !== 'blank') return false;
    const toSensor = subtract(view.worldFromSensor.translation, point);
    const isInPlainView = length(toSensor) < SURE.rangeM && dot(toSensor, normal) > SURE.cosine * length(toSensor);
    if (sighting === 'blank') return isInPlainView;
    // An alcove is not a way out.
    return view.look(addScaled(point, toSensor, -SURE.beyondM / Math.abs(dot(toSensor, normal)))) === 'through';
  });
}

/** How much of a gap's border is wall. */
function framedShare(island: number[], gaps: Raster, solid: Raster): number {
  const border = island.flatMap((i) =>
    [-1, 1, -gaps.width, gaps.width]
      .filter((step) => !gaps.cells[i + step])
      .map((step) => solid.cells[i + step] || solid.cells[i + 2 * step]),
  );
  return border.filter(Boolean).length / border.length;
}
