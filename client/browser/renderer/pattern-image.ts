import type { Pattern, ProjectorInfo } from '../../../shared/devices/projector.js';

export function patternImage(pattern: Pattern, { width, height }: ProjectorInfo): ImageData {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer).fill(0xff000000);
  for (const {
    color: [red, green, blue],
    columns,
    rows,
  } of pattern) {
    const abgr = 0xff000000 | (blue << 16) | (green << 8) | red;
    for (let y = 0; y < height; y++)
      for (let x = 0; rows[y] && x < width; x++) if (columns[x]) pixels[y * width + x] = abgr;
  }
  return image;
}
