/** Table entries per projector pixel. */
const STEPS = 16;
/** The blurs that are tabulated, in projector pixels. */
const SIGMAS = [0.5, 0.7, 1, 1.4, 2, 2.8, 4, 6];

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
  const sharp = new Int32Array(size);
  for (let i = 0; i < size; i++) sharp[i] = peak * mask[Math.floor(i / STEPS)];
  const halfBlurred = new Int32Array(size);
  SIGMAS.forEach((sigma, level) => {
    const radius = Math.round((Math.sqrt(6) * sigma * STEPS) / 2);
    boxFilter(sharp, radius, halfBlurred);
    boxFilter(halfBlurred, radius, table.subarray(level * size, (level + 1) * size));
  });
  return table;
}

function boxFilter(values: Int32Array, radius: number, out: Int32Array): void {
  let total = 0;
  for (let i = -radius; i < values.length; i++) {
    if (i + radius < values.length) total += values[i + radius];
    if (i - radius > 0) total -= values[i - radius - 1];
    if (i >= 0) out[i] = total / (2 * radius + 1) + 0.5;
  }
}
