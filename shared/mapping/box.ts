import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';
import { type UprightBox, worldToBox } from '../room/tags.js';

/** Its front is its own +Z, and its size is width, height and depth. */
export type Box = UprightBox;

export const frontOf = ({ yaw }: Pick<Box, 'yaw'>): Vec3 => [Math.sin(yaw), 0, Math.cos(yaw)];
export const bottomOf = ({ centre, size }: Box): number => centre[1] - size[1] / 2;
export const topOf = ({ centre, size }: Box): number => centre[1] + size[1] / 2;
export const quaternionOf = ({ yaw }: Box): Quaternion => [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)];
export const yawOf = (direction: Vec3): number => Math.atan2(direction[0], direction[2]);
export const yawTowards = (from: Vec3, to: Vec3): number => Math.atan2(to[0] - from[0], to[2] - from[2]);
/** From 0 to π. */
export const yawBetween = (a: number, b: number): number => Math.abs(Math.atan2(Math.sin(a - b), Math.cos(a - b)));

export function boxToWorld({ centre, yaw }: Pick<Box, 'centre' | 'yaw'>, point: Vec3): Vec3 {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  return [
    centre[0] + point[0] * cos + point[2] * sin,
    centre[1] + point[1],
    centre[2] - point[0] * sin + point[2] * cos,
  ];
}

export const baseOf = (box: Box): Vec3[] => faceOf(box, 0, box.size[2] / 2);
export const backOf = (box: Box): Vec3[] => faceOf(box, box.size[1], -box.size[2] / 2);

/** The rectangle from the box's bottom back edge, left to right, to the edge that is `rise` higher and at `z`. */
function faceOf({ centre, yaw, size }: Box, rise: number, z: number): Vec3[] {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  const bottom = centre[1] - size[1] / 2;
  const at = (across: number, y: number, along: number): Vec3 => [
    centre[0] + across * cos + along * sin,
    y,
    centre[2] - across * sin + along * cos,
  ];
  const x = size[0] / 2;
  return [at(-x, bottom, -size[2] / 2), at(x, bottom, -size[2] / 2), at(x, bottom + rise, z), at(-x, bottom + rise, z)];
}

/** The box with each face moved outwards by `margin`. */
export const grown = (box: Box, margin: number): Box => ({
  ...box,
  size: box.size.map((side) => side + 2 * margin) as Vec3,
});

/** Seen from above; 0 within the footprint. */
export function levelDistance(box: Box, point: Vec3): number {
  const [x, , z] = worldToBox(box, point);
  return Math.hypot(Math.max(0, Math.abs(x) - box.size[0] / 2), Math.max(0, Math.abs(z) - box.size[2] / 2));
}

/** The gap between two footprints, seen from above. */
export function levelGap(a: Box, b: Box): number {
  if (levelPush(a, b)) return 0;
  return Math.min(
    ...baseOf(a).map((corner) => levelDistance(b, corner)),
    ...baseOf(b).map((corner) => levelDistance(a, corner)),
  );
}

/** Boxes that share less than this only touch. */
const TOUCH_M = 1e-6;

/** The shortest level move that takes `a` out of `b`; null when they do not overlap. */
export function penetration(a: Box, b: Box): Vec3 | null {
  return Math.abs(a.centre[1] - b.centre[1]) > (a.size[1] + b.size[1]) / 2 - TOUCH_M ? null : levelPush(a, b);
}

export const overlaps = (a: Box, b: Box): boolean => penetration(a, b) !== null;

/** Separating axes. */
function levelPush(a: Box, b: Box): Vec3 | null {
  const dx = a.centre[0] - b.centre[0];
  const dz = a.centre[2] - b.centre[2];
  const reach = (a.size[0] + a.size[2] + b.size[0] + b.size[2]) / 2;
  if (dx * dx + dz * dz > reach * reach) return null;
  let least = Number.POSITIVE_INFINITY;
  let push: Vec3 | null = null;
  for (const axis of [a.yaw, a.yaw + Math.PI / 2, b.yaw, b.yaw + Math.PI / 2]) {
    const along = dx * Math.sin(axis) + dz * Math.cos(axis);
    const depth = reachAlong(a, axis) + reachAlong(b, axis) - Math.abs(along);
    if (depth < TOUCH_M) return null;
    if (depth >= least) continue;
    least = depth;
    const signed = along < 0 ? -depth : depth;
    push = [signed * Math.sin(axis), 0, signed * Math.cos(axis)];
  }
  return push;
}

/** How far a footprint extends from its centre in the direction of yaw `axis`. */
export function reachAlong({ yaw, size }: Pick<Box, 'yaw' | 'size'>, axis: number): number {
  return (Math.abs(Math.sin(axis - yaw)) * size[0] + Math.abs(Math.cos(axis - yaw)) * size[2]) / 2;
}
