import { heightAbove } from '../geometry/plane.js';
import { fromColumns, type Quaternion, toQuaternion } from '../math/rotation.js';
import { addScaled, cross, dot, normalize, UP, type Vec3 } from '../math/vec3.js';
import type { Room, Tag } from './room.js';
import { surfaceUnder } from './surface-under.js';
import { levelAxesOf } from './tags.js';

/** A point is a tag of this name and its own, so that it outlasts a new scan as tags do. */
export const POINT_PREFIX = 'point:';
export const POINT_SIDE_M = 0.3;

/** A place that the installer has named. It can be given to `game.spawn` as it is. */
export interface NamedPoint {
  name: string;
  position: Vec3;
  /** Out of the surface that it is on, or else up. */
  normal: Vec3;
  /** Turns +Y onto the normal, and -Z up a wall. On what is level, +Z is the way that the installer turned it. */
  quaternion: Quaternion;
  /** The id of the flat surface that it is on, or null. */
  surface: string | null;
}

export function pointsOf(room: Pick<Room, 'tags' | 'surfaces'>): NamedPoint[] {
  return room.tags.filter(({ name }) => name.startsWith(POINT_PREFIX)).map((tag) => pointOf(room, tag));
}

function pointOf({ surfaces }: Pick<Room, 'surfaces'>, tag: Tag): NamedPoint {
  const surface = surfaceUnder(surfaces, tag.centre);
  const normal: Vec3 = [...(surface?.normal ?? UP)];
  const wanted = surface && surface.orientation !== 'horizontal' ? surface.uAxis : levelAxesOf(tag)[0];
  const right = normalize(addScaled(wanted, normal, -dot(wanted, normal)));
  return {
    name: tag.name.slice(POINT_PREFIX.length),
    position: addScaled(tag.centre, normal, surface ? -heightAbove(surface, tag.centre) : 0),
    normal,
    quaternion: toQuaternion(fromColumns(right, normal, cross(right, normal))),
    surface: surface?.id ?? null,
  };
}
