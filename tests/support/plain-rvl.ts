/** RVL, a nibble at a time. */
export function encodePlainly(image: Uint16Array): Uint8Array {
  const bytes = new Uint8Array(4 * image.length + 16);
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
