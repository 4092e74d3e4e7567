import { CHANGED_LEVELS, type Change, findChange } from '../../../calibration/graycode/change.js';
import { samplePixels } from '../../../calibration/graycode/exposure.js';
import type { Image } from '../../../shared/devices/image.js';
import { median, sum } from '../../../shared/math/statistics.js';

/** A frame whose exposure spans a change shows a part of it. Within this share of either end, it shows one picture. */
const BLEND = 0.1;
/** Enough to show a camera that gives each picture three times. */
const FRAMES_COMPARED = 5;

export interface TimedChange extends Change {
  /** From when every frame shows all of it. */
  time: number;
  /** The change may have come this much earlier, unseen. */
  sinceLastFrame: number;
  /** Until when no frame shows any of it. */
  unchangedAt: number;
  framePeriod: number;
}

/** A frame, whose image is costly to get. */
export interface Look {
  time: number;
  image(): Image;
}

/** When a change came, among frames of which the last shows all of it. `quietAt` is a time before them, with no change. */
export function timeChange(before: Image, looks: Look[], quietAt: number): TimedChange | null {
  const after = looks[looks.length - 1].image();
  const whole = findChange(before, after);
  if (!whole) return null;
  const changeAt = ({ data }: Image, i: number): number => data[i] - before.data[i];
  const changed = samplePixels(before.data.length).filter((i) => Math.abs(changeAt(after, i)) >= CHANGED_LEVELS);
  const extentIn = (image: Image): number => sum(changed.map((i) => changeAt(image, i) * changeAt(after, i)));
  const full = extentIn(after);
  const progressAt = (k: number): number => extentIn(looks[k].image()) / full;

  let [unsettled, settled] = [-1, looks.length - 1];
  while (settled - unsettled > 1) {
    const middle = (unsettled + settled) >> 1;
    if (progressAt(middle) >= 1 - BLEND) settled = middle;
    else unsettled = middle;
  }
  let unchanged = unsettled;
  while (unchanged >= 0 && !(progressAt(unchanged) <= BLEND)) unchanged--;
  const timeOf = (k: number): number => looks[k]?.time ?? quietAt;
  const framePeriod = median(looks.slice(1).map(({ time }, k) => time - looks[k].time));
  const staleness = framePeriod * repeatsIn(looks.slice(-FRAMES_COMPARED));
  return {
    ...whole,
    time: timeOf(settled) + staleness,
    sinceLastFrame: timeOf(settled) - timeOf(unsettled),
    unchangedAt: timeOf(unchanged) - staleness,
    framePeriod,
  };
}

/** In dim light, some cameras give each picture several times with fresh time stamps. Only then are two equal in their noise. */
function repeatsIn(looks: Look[]): number {
  const isRepeat = (k: number): boolean => Buffer.compare(looks[k].image().data, looks[k - 1].image().data) === 0;
  if (looks.length < 3 || !(isRepeat(looks.length - 1) || isRepeat(looks.length - 2))) return 0;
  let [run, longest] = [0, 0];
  for (let k = 1; k < looks.length; k++) {
    run = isRepeat(k) ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}
