/** 8-bit pixels, row by row from the top left. */
export interface Image {
  width: number;
  height: number;
  /** 1 for grey, 3 for RGB. */
  channels: 1 | 3;
  data: Uint8Array;
}

/** A rectangle of whole pixels. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function toLuma(image: Image): Image {
  if (image.channels === 1) return image;
  const data = new Uint8Array(image.width * image.height);
  const rgb = image.data;
  for (let i = 0; i < data.length; i++)
    data[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) >> 8;
  return { ...image, channels: 1, data };
}

export function crop(image: Image, { x, y, width, height }: Region): Image {
  const { channels } = image;
  const data = new Uint8Array(width * height * channels);
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * image.width + x) * channels;
    data.set(image.data.subarray(start, start + width * channels), row * width * channels);
  }
  return { width, height, channels, data };
}

/** Crops a grey image, and blacks out some parts of it, which are given in the pixels of the whole image. */
export function cropWithout(image: Image, region: Region, parts: Region[]): Image {
  const cropped = crop(image, region);
  for (const { x, y, width, height } of parts) {
    const [left, right] = [Math.max(0, x - region.x), Math.min(region.width, x + width - region.x)];
    for (
      let row = Math.max(0, y - region.y);
      left < right && row < Math.min(region.height, y + height - region.y);
      row++
    )
      cropped.data.fill(0, row * region.width + left, row * region.width + right);
  }
  return cropped;
}

/** Swaps left and right in place, in an image with one value per pixel. */
export function mirrorRows<T extends Uint8Array | Uint16Array | Uint32Array | Float32Array>(
  values: T,
  width: number,
): T {
  for (let start = 0; start < values.length; start += width) values.subarray(start, start + width).reverse();
  return values;
}

/** Every `stride`th pixel, in both directions. */
export function thinned(image: Image, stride: number): Image {
  const { channels } = image;
  const [width, height] = [Math.ceil(image.width / stride), Math.ceil(image.height / stride)];
  const data = new Uint8Array(width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = stride * (y * image.width + x) * channels;
      for (let channel = 0; channel < channels; channel++) data[to++] = image.data[from + channel];
    }
  }
  return { width, height, channels, data };
}
