export { counted, percent } from '../../../shared/words.js';

export const millimetres = (mm: number | null): string =>
  mm === null ? '–' : `${mm < 10 ? mm.toFixed(1) : Math.round(mm)} mm`;

/** `whack-a-mole` becomes "Whack a mole". */
export const sentenceCase = (name: string): string =>
  name.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());

/** Coarser for longer waits, since the estimate is too. */
export function timeLeft(seconds: number | null): string {
  if (seconds === null) return 'Working out the time left';
  if (seconds < 3) return 'Almost done';
  return seconds < 90 ? `About ${5 * Math.ceil(seconds / 5)} s left` : `About ${Math.round(seconds / 60)} min left`;
}
