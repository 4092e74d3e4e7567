import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../server/package-paths.js';

export const SHOW_FIXTURE = join(PACKAGE_ROOT, 'tests/fixtures/show-version-1');
/** Its count.mp4 shows each frame's number in eight black or white bars, the lowest bit on the left. */
export const COUNTING_FILM = { frames: 120, rate: 30, bars: 8 };

/** Takes the level, from 0 to 255, at a share of the way across the film. */
export function frameNumberOf(levelAt: (across: number) => number): number {
  const { bars } = COUNTING_FILM;
  return Array.from({ length: bars }, (_, bit) => Number(levelAt((bit + 0.5) / bars) > 100) << bit).reduce(
    (a, b) => a + b,
  );
}
