/** Splits the marked pixels of an image into 4-connected groups. It clears the marks as it goes. */
export function takeBlobs(
  marks: Uint8Array,
  pixels: number[],
  width: number,
  belongTogether: (a: number, b: number) => boolean = () => true,
): number[][] {
  const blobs: number[][] = [];
  const steps = [-1, 1, -width, width];
  for (const seed of pixels) {
    if (!marks[seed]) continue;
    marks[seed] = 0;
    const blob = [seed];
    for (const pixel of blob) {
      for (const step of steps) {
        const next = pixel + step;
        if (!marks[next] || !belongTogether(pixel, next)) continue;
        marks[next] = 0;
        blob.push(next);
      }
    }
    blobs.push(blob);
  }
  return blobs;
}
