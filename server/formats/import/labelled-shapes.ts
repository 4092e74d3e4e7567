import type { Outline } from '../../../shared/geometry/polygon.js';
import { maxBy } from '../../../shared/math/statistics.js';
import { dot, type Vec3 } from '../../../shared/math/vec3.js';
import type { UprightBox } from '../../../shared/room/tags.js';
import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';

/** A flat shape. Its label is in Meta's words, such as `WALL_FACE` or `COUCH`, whichever device made it. */
export interface LabelledFlat {
  label: string;
  corners: Vec3[];
  /** Into the room. */
  normal: Vec3;
  /** Along its longer side. */
  longAxis: Vec3;
}

export interface LabelledBox extends UprightBox {
  label: string;
  /** For a seat whose box holds its backrest too: the height of the seat, and the way that a sitter faces if it is known. */
  seat?: { y: number; front?: Vec3 };
}

/** What phones and headsets make of a room: labelled planes and boxes, and perhaps a mesh. Metres, with +Y up. */
export interface LabelledScan {
  flats: LabelledFlat[];
  boxes: LabelledBox[];
  mesh: ColoredMesh | null;
  /** Each room's floor in (x, z), where the file gives its true outline. Otherwise the walls give it. */
  floors?: { outline: Outline; floorY: number }[];
}

export const MAX_SHAPES = 1000;
export const MIN_SIDE_M = 0.01;

/** The upright box for one whose sides lie along any three axes, of which one is vertical. */
export function uprightBox(centre: Vec3, axes: Vec3[], sides: number[]): UprightBox {
  const up = maxBy([0, 1, 2], (axis) => Math.abs(axes[axis][1])) ?? 2;
  const [right, front] = [(up + 1) % 3, (up + 2) % 3];
  return { centre, size: [sides[right], sides[up], sides[front]], yaw: Math.atan2(-axes[right][2], axes[right][0]) };
}

export function longerAxis(corners: Vec3[], axes: [Vec3, Vec3]): Vec3 {
  const [first, second] = axes.map((axis) => {
    const along = corners.map((corner) => dot(corner, axis));
    return Math.max(...along) - Math.min(...along);
  });
  return axes[first >= second ? 0 : 1];
}
