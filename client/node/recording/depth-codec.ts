/** A pixel's difference has at most 17 bits once its sign is folded in, which is six nibbles. */
const MOST_BYTES_PER_PIXEL = 4;
const MOST_SHIFT = 27;

/**
 * RVL (Wilson 2017), a lossless code for 16-bit images: runs of zeros and of readings, each reading as its difference
 * from the one before, and every number in nibbles of three bits with a fourth that says "more".
 */
export function encodeRvl(image: Uint16Array): Uint8Array {
  const bytes = new Uint8Array(MOST_BYTES_PER_PIXEL * image.length + 16);
  let nibbles = 0;
  const put = (number: number): void => {
    let rest = number;
    for (; rest > 7; rest >>= 3, nibbles++) bytes[nibbles >> 1] |= ((rest & 7) | 8) << ((nibbles & 1) << 2);
    bytes[nibbles >> 1] |= rest << ((nibbles & 1) << 2);
    nibbles++;
  };
  let previous = 0;
  for (let pixel = 0; pixel < image.length; ) {
    const start = pixel;
    while (pixel < image.length && image[pixel] === 0) pixel++;
    let end = pixel;
    while (end < image.length && image[end] !== 0) end++;
    put(pixel - start);
    put(end - pixel);
    for (; pixel < end; pixel++) {
      const difference = image[pixel] - previous;
      previous = image[pixel];
      put((difference << 1) ^ (difference >> 31));
    }
  }
  return bytes.slice(0, (nibbles + 1) >> 1);
}

/** Throws unless the bytes hold exactly `pixels` pixels. */
export function decodeRvl(bytes: Uint8Array, pixels: number): Uint16Array {
  const image = new Uint16Array(pixels);
  let nibbles = 0;
  const take = (): number => {
    let number = 0;
    for (let shift = 0; shift <= MOST_SHIFT && nibbles >> 1 < bytes.length; shift += 3) {
      const nibble = bytes[nibbles >> 1] >> ((nibbles++ & 1) << 2);
      number |= (nibble & 7) << shift;
      if ((nibble & 8) === 0) return number;
    }
    throw new Error('an image is cut off or damaged');
  };
  let previous = 0;
  for (let pixel = 0; pixel < pixels; ) {
    pixel += take();
    const end = pixel + take();
    if (end > pixels) throw new Error('an image is larger than its sensor');
    for (; pixel < end; pixel++) {
      const folded = take();
      previous += (folded >> 1) ^ -(folded & 1);
      image[pixel] = previous;
    }
  }
  return image;
}
