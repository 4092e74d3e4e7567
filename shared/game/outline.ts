import type { Vec3 } from '../math/vec3.js';

/** A body seen from above is a square of bits round its position, with x along the rows. */
export const OUTLINE = { cells: 24, cellM: 0.08 };
export const OUTLINE_BYTES = OUTLINE.cells ** 2 / 8;

/** Marks the place under a point, unless it is beyond the square. */
export function markOutline(outline: Uint8Array, position: Vec3, x: number, z: number): void {
  const column = Math.floor((x - position[0]) / OUTLINE.cellM + OUTLINE.cells / 2);
  const row = Math.floor((z - position[2]) / OUTLINE.cellM + OUTLINE.cells / 2);
  const bit = row * OUTLINE.cells + column;
  if (Math.min(column, row) >= 0 && Math.max(column, row) < OUTLINE.cells) outline[bit >> 3] |= 1 << (bit & 7);
}

/** The middle of each marked cell. */
export function forEachMarked(outline: Uint8Array, position: Vec3, visit: (x: number, z: number) => void): void {
  const offset = (index: number): number => (index + 0.5 - OUTLINE.cells / 2) * OUTLINE.cellM;
  for (let bit = 0; bit < 8 * OUTLINE_BYTES; bit++)
    if (outline[bit >> 3] & (1 << (bit & 7)))
      visit(position[0] + offset(bit % OUTLINE.cells), position[2] + offset(Math.floor(bit / OUTLINE.cells)));
}
