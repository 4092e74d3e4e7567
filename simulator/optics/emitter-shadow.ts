import type { Figures } from './figures.js';

/**
 * The pixels whose view of the room a person hides from an emitter beside the camera. `pixelMetres` is the focal length
 * times the baseline. They get no dots, and so no depth.
 */
export function emitterShadow(figures: Figures, still: Float32Array, width: number, pixelMetres: number): number[] {
  const lastColumns = new Map<number, number>();
  for (const pixel of figures.pixels) {
    const row = Math.floor(pixel / width);
    lastColumns.set(row, Math.max(pixel % width, lastColumns.get(row) ?? 0));
  }
  const shadow: number[] = [];
  for (const [row, last] of lastColumns) {
    // The leftmost of the emitter's columns that a person to the right has stopped.
    let stopped = Number.POSITIVE_INFINITY;
    for (let column = last, pixel = row * width + last; column >= 0; column--, pixel--) {
      const emitted = column - pixelMetres / (figures.depths[pixel] || still[pixel]);
      if (emitted > stopped + 0.5) shadow.push(pixel);
      else if (figures.depths[pixel] > 0) stopped = emitted;
    }
  }
  return shadow;
}
