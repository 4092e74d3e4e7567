import type { Lens } from '../../../shared/geometry/lens.js';

/** Every `stride`th pixel of a depth image, in both directions. */
export function thinDepth(depthMm: Uint16Array, { width, height }: Lens, stride: number): Uint16Array {
  const columns = Math.ceil(width / stride);
  return Uint16Array.from(
    { length: columns * Math.ceil(height / stride) },
    (_, i) => depthMm[stride * (Math.floor(i / columns) * width + (i % columns))],
  );
}
