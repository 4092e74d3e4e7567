/** Table entries per projector pixel. */
const STEPS = 16;
/** The blurs that are tabulated, in projector pixels. */
const SIGMAS = [0.5, 0.7, 1, 1.4, 2, 2.8, 4, 6];
const radiusOf = (sigma: number): number => Math.round((Math.sqrt(6) * sigma * STEPS) / 2);
const PADDING = radiusOf(Math.max(...SIGMAS)) + 1;

export const profileLength = (pixels: number): number => SIGMAS.length * pixels * STEPS;

/** Where in `blurredProfile` to read a position under a given blur. */
export function profileIndex(length: number, position: number, sigma: number): number {
  let level = 0;
  while (level < SIGMAS.length - 1 && sigma * sigma > SIGMAS[level] * SIGMAS[level + 1]) level++;
  return level * length * STEPS + Math.floor((position + 0.5) * STEPS);
}

/** One axis of a pattern as a camera sees it, at each blur, from 0 to `peak`. Two box filters stand in for a Gaussian. */
export function blurredProfile(mask: Uint8Array, peak: number): Int32Array {
  const size = mask.length * STEPS;
  const table = new Int32Array(profileLength(mask.length));
  if (mask.every((set) => set === mask[0])) return table.fill(peak * mask[0]);
  // Zeros on both sides spare the filter any test for the ends.
  const [sharp, halfBlurred] = [0, 1].map(() => new Int32Array(size + 2 * PADDING));
  for (let i = 0; i < size; i++) sharp[PADDING + i] = peak * mask[(i / STEPS) | 0];
  SIGMAS.forEach((sigma, level) => {
    boxFilter(sharp, radiusOf(sigma), halfBlurred.subarray(PADDING, PADDING + size));
    boxFilter(halfBlurred, radiusOf(sigma), table.subarray(level * size, (level + 1) * size));
  });
  return table;
}

function boxFilter(padded: Int32Array, radius: number, out: Int32Array): void {
  const share = 1 / (2 * radius + 1);
  let total = 0;
  for (let i = 0; i < radius; i++) total += padded[PADDING + i];
  for (let i = 0; i < out.length; i++) {
    total = (total + padded[PADDING + i + radius] - padded[PADDING + i - radius - 1]) | 0;
    out[i] = (total * share + 0.5) | 0;
  }
}
