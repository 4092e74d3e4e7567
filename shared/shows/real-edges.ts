import { addScaled, cross, distance, UP, type Vec3 } from '../math/vec3.js';
import { type Opening, type Room, surfaceToWorld } from '../room/room.js';
import { hingeOf } from './hinge.js';

export type Segment = [Vec3, Vec3];

const CORNER = { mostGapM: 0.2, leastLengthM: 0.15 };
const SHELL = ['wall', 'floor', 'ceiling'];

const sidesOf = (corners: Vec3[]): Segment[] => corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);

/**
 * The room's corners, the rims of its furniture, and its doors and windows. The outline of a wall or a floor is left out,
 * since it also runs where the scan ends and round the shadows of things.
 */
export function realEdges({ surfaces, plan }: Pick<Room, 'surfaces' | 'plan'>): Segment[] {
  const shell = surfaces.filter(({ label }) => SHELL.includes(label));
  const corners = shell
    .flatMap((surface, i) => shell.slice(0, i).flatMap((other) => hingeOf(surface, other) ?? []))
    .filter(({ from, to, gapM }) => gapM < CORNER.mostGapM && distance(from, to) > CORNER.leastLengthM);
  const rims = surfaces
    .filter((surface) => !shell.includes(surface))
    .flatMap((surface) => surface.outline.flatMap((ring) => sidesOf(ring.map((uv) => surfaceToWorld(surface, uv)))));
  return [...corners.map(({ from, to }): Segment => [from, to]), ...rims, ...plan.openings.flatMap(frameOf)];
}

function frameOf({ centre, normal, width, height }: Opening): Segment[] {
  const corner = (right: number, up: number): Vec3 =>
    addScaled(addScaled(centre, cross(UP, normal), (right * width) / 2), UP, (up * height) / 2);
  return sidesOf([corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
}
