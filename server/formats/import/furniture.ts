import { heightAbove } from '../../../shared/geometry/plane.js';
import { clearance } from '../../../shared/geometry/polygon.js';
import { maxBy } from '../../../shared/math/statistics.js';
import { addScaled, dot, scale, type Vec3 } from '../../../shared/math/vec3.js';
import { type Surface, worldToSurface } from '../../../shared/room/room.js';
import { levelAxesOf, type UprightBox } from '../../../shared/room/tags.js';
import type { LabelledBox } from './labelled-shapes.js';

const BACKREST = { minHeightM: 0.12, share: 0.22 };

/** A box as solid parts, the one with the usable top first. A seat has a backrest, or no light would reach it. */
export function partsOfFurniture(box: LabelledBox, walls: Surface[]): UprightBox[] {
  const { centre, size, seat } = box;
  const [bottom, top] = [centre[1] - size[1] / 2, centre[1] + size[1] / 2];
  if (!seat || seat.y <= bottom || top - seat.y < BACKREST.minHeightM) return [box];
  const front = seat.front ?? awayFromWall(box, walls);
  const [width, depth] = Math.abs(dot(front, levelAxesOf(box)[1])) > 0.7 ? [size[0], size[2]] : [size[2], size[0]];
  const back = BACKREST.share * Math.min(depth, 1);
  const part = (ahead: number, thickness: number, topY: number): UprightBox => ({
    centre: addScaled([centre[0], (bottom + topY) / 2, centre[2]], front, ahead),
    size: [width, topY - bottom, thickness],
    yaw: Math.atan2(front[0], front[2]),
  });
  return [part(back / 2, depth - back, seat.y), part((back - depth) / 2, back, top)];
}

/** A backrest runs along a long side, and most often along the one that is nearer to a wall. */
function awayFromWall(box: UprightBox, walls: Surface[]): Vec3 {
  const across = levelAxesOf(box)[box.size[0] >= box.size[2] ? 1 : 0];
  const gapTo = (wall: Surface): number =>
    Math.abs(heightAbove(wall, box.centre)) - Math.min(0, clearance(wall.outline, worldToSurface(wall, box.centre)));
  const behind = maxBy(
    walls.filter(({ normal }) => Math.abs(dot(normal, across)) > 0.7),
    (wall) => -gapTo(wall),
  );
  return scale(across, behind ? Math.sign(dot(behind.normal, across)) : 1);
}
