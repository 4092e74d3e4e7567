/** What each thing that is sensed asks of a depth sensor, at the place where it happens. */
export const NEEDS = {
  /** A pressed palm stands 25 to 30 mm off its surface, and is 90 mm wide. */
  touch: { noiseMm: 20, pixelMm: 15 },
  /** A shoe stands 80 mm off the floor. */
  foot: { noiseMm: 45, pixelMm: 20 },
  head: { noiseMm: 70, pixelMm: 30 },
} as const;

export type Sensed = keyof typeof NEEDS;

const FURTHEST_M = 10;
const STEP_M = 0.05;

/** `noiseMm` is the standard deviation of a reading, and `focalLength` is in pixels. */
export function isPreciseEnough(what: Sensed, metres: number, noiseMm: number, focalLength: number): boolean {
  return noiseMm <= NEEDS[what].noiseMm && (1000 * metres) / focalLength <= NEEDS[what].pixelMm;
}

/** The depth in metres up to which a sensor is precise enough. Its own greatest range may end sooner. */
export function reachFor(what: Sensed, focalLength: number, noiseMmAt: (metres: number) => number): number {
  let steps = 1;
  while (steps * STEP_M <= FURTHEST_M && isPreciseEnough(what, steps * STEP_M, noiseMmAt(steps * STEP_M), focalLength))
    steps++;
  return (steps - 1) * STEP_M;
}
