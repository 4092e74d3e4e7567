import type { Region } from '../../shared/devices/image.js';

/** In pixels: the side of a footprint's blocks. */
export const BLOCK = 16;
/** In blocks. Faint light reaches a little beyond the blocks in which it was noticed. */
const MARGIN = 2;

/** The blocks of a camera's image that a projector lights, row by row: 1 where it does. */
export interface Footprint {
  columns: number;
  blocks: Uint8Array;
}

/** The pixels around a footprint, with a margin that may reach beyond the right and the bottom of the image. */
export function regionAround({ columns, blocks }: Footprint): Region {
  const lit = [...blocks.keys()].filter((i) => blocks[i]);
  const span = (places: number[]): [start: number, length: number] => {
    const start = Math.max(0, places.reduce((a, b) => Math.min(a, b), blocks.length) - MARGIN);
    return [BLOCK * start, BLOCK * (places.reduce((a, b) => Math.max(a, b), 0) + 1 + MARGIN - start)];
  };
  const [[x, width], [y, height]] = [span(lit.map((i) => i % columns)), span(lit.map((i) => Math.floor(i / columns)))];
  return { x, y, width, height };
}

/** For each block, the steps to the nearest lit one. A diagonal step counts as one. */
function stepsTo({ columns, blocks }: Footprint): Float32Array {
  const steps = Float32Array.from(blocks, (isLit) => (isLit ? 0 : Number.POSITIVE_INFINITY));
  for (const way of [1, -1]) {
    for (let i = way > 0 ? 0 : steps.length - 1; i >= 0 && i < steps.length; i += way) {
      for (let aside = -1; aside <= 1; aside++) {
        const column = (i % columns) + aside;
        if (column < 0 || column >= columns) continue;
        steps[i] = Math.min(steps[i], 1 + (steps[i + aside - way * columns] ?? steps[i]));
        if (aside === -way) steps[i] = Math.min(steps[i], 1 + steps[i + aside]);
      }
    }
  }
  return steps;
}

/** Whether two footprints in one image are too close to tell whose light a pixel has. */
export function touch(a: Footprint, b: Footprint): boolean {
  return stepsTo(a).some((steps, i) => steps <= MARGIN && b.blocks[i] === 1);
}

/** The parts of the image that belong to the other footprints: what lies around one of them, and nearer to it than to `own`. */
export function foreignParts(own: Footprint, others: Footprint[]): Region[] {
  const toOwn = stepsTo(own);
  const parts: Region[] = [];
  for (const other of others) {
    const around = regionAround(other);
    stepsTo(other).forEach((steps, i) => {
      const [x, y] = [BLOCK * (i % own.columns), BLOCK * Math.floor(i / own.columns)];
      const isAround = x >= around.x && y >= around.y && x < around.x + around.width && y < around.y + around.height;
      if (!isAround || steps > toOwn[i]) return;
      const last = parts.at(-1);
      if (last?.y === y && last.x + last.width === x) last.width += BLOCK;
      else parts.push({ x, y, width: BLOCK, height: BLOCK });
    });
  }
  return parts;
}
