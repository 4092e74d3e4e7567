// What makes a plan good, as the search and the assessment both measure it.

import { radians } from '../math/scalar.js';
import { apartOnFloor, type Vec3 } from '../math/vec3.js';

/** Calibration joins two units by what both sensors see of either picture. */
export const LINK_M2 = 1;
/** A projector's lens is told from its distance by the share of its picture, as its sensor sees it, off the main plane. */
export const RELIEF_SHARE = 0.1;
/** White against the room's light. Below this, colours wash out. */
export const MIN_CONTRAST = 3;

const PLAYER = { heightM: 1.7, widthM: 0.45 };
/** The brow shades a light that is higher than this. */
const GLARE_SLOPE = Math.tan(radians(45));

/** Whether a lens is low enough to dazzle someone in its beam who looks straight ahead. */
export const canDazzle = (lens: Vec3, eye: Vec3): boolean => lens[1] - eye[1] < GLARE_SLOPE * apartOnFloor(lens, eye);

/** The area of floor on which a player would stand in the light that goes from a lens to a point. */
export function shadingArea(lens: Vec3, point: Vec3, floorY: number): number {
  const below = (floorY + PLAYER.heightM - point[1]) / Math.max(0.01, lens[1] - point[1]);
  return PLAYER.widthM * (apartOnFloor(lens, point) * Math.min(1, Math.max(0, below)) + (below > 0 ? 0.25 : 0));
}

/** The links that join all units by the largest overlaps, each to one that came before it (Prim 1957). */
export function chainOf(
  count: number,
  overlapOf: (a: number, b: number) => number,
): { unit: number; areaM2: number }[] {
  const open = Array.from({ length: count - 1 }, (_, i) => ({ unit: i + 1, areaM2: overlapOf(0, i + 1) }));
  for (let done = 0; done < open.length; done++) {
    for (let i = done + 1; i < open.length; i++)
      if (open[i].areaM2 > open[done].areaM2) [open[done], open[i]] = [open[i], open[done]];
    for (let i = done + 1; i < open.length; i++)
      open[i].areaM2 = Math.max(open[i].areaM2, overlapOf(open[done].unit, open[i].unit));
  }
  return open;
}

/** How large a small piece of surface looks from a lens. */
export function solidAngleOf(point: Vec3, normal: Vec3, areaM2: number, lens: Vec3): number {
  const x = lens[0] - point[0];
  const y = lens[1] - point[1];
  const z = lens[2] - point[2];
  const range2 = x * x + y * y + z * z;
  return (areaM2 * (x * normal[0] + y * normal[1] + z * normal[2])) / (range2 * Math.sqrt(range2));
}
