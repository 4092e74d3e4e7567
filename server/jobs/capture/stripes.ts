import { BLACK_PATTERN, finestPairs, grayCodePattern, patternCount } from '../../../calibration/graycode/patterns.js';
import { photometricPatterns } from '../../../calibration/photometry/patterns.js';
import type { Clock } from '../../../shared/devices/clock.js';
import type { Pattern } from '../../../shared/devices/projector.js';
import { type LiveProjector, show } from './live-devices.js';
import type { Witness } from './probe.js';

/** On top of the measured delay, for jitter and for a frame exposed across the change. */
const MARGIN_SECONDS = 0.01;
const MAX_REPEATS = 4;
const PATIENCE_PER_REPEAT = 0.6;
const PAUSE_BEFORE_REPEAT = 0.4;

/**
 * Shows a projector's Gray codes while its witnesses keep a frame of each, and repeats the pairs that a late frame or a
 * passer-by spoilt. Returns whether they were all clean in the end.
 */
export async function captureStripes(
  projector: LiveProjector,
  witnesses: Witness[],
  clock: Clock,
  onPattern: (share: number) => void,
): Promise<boolean> {
  const pairCount = patternCount(projector) / 2;
  let pairs = Array.from({ length: pairCount }, (_, pair) => pair);
  for (let repeat = 0; repeat <= MAX_REPEATS && pairs.length > 0; repeat++) {
    await clock.sleep(repeat * PAUSE_BEFORE_REPEAT);
    for (const index of pairs.flatMap((pair) => [2 * pair, 2 * pair + 1])) {
      await showAndGrab(
        projector,
        grayCodePattern(projector, index),
        index,
        witnesses,
        1 + repeat * PATIENCE_PER_REPEAT,
      );
      if (repeat === 0) onPattern((index + 1) / (2 * pairCount));
    }
    const disturbed = await Promise.all(
      witnesses.map(({ sensor }) => sensor.link.call('verify', { sensor: sensor.name })),
    );
    const spoilt = disturbed.flat().filter((pair) => pair < pairCount);
    const suspect = spoilt.length > 0 ? finestPairs(projector) : [];
    pairs = [...new Set([...spoilt, ...suspect])].sort((a, b) => a - b);
  }
  return pairs.length === 0;
}

/** Shows the ramps to one witness. Nothing can check these frames afterwards, so they get longer to arrive. */
export async function captureResponse(projector: LiveProjector, witness: Witness): Promise<void> {
  for (const [i, pattern] of photometricPatterns(projector).entries())
    await showAndGrab(projector, pattern, patternCount(projector) + i, [witness], 1 + PATIENCE_PER_REPEAT);
}

export async function showAndGrab(
  projector: LiveProjector,
  pattern: Pattern,
  index: number,
  witnesses: Witness[],
  patience: number,
): Promise<void> {
  const shownAt = await show(projector, pattern);
  await Promise.all(
    witnesses.map(({ sensor, region, delay }) =>
      sensor.link.call('grab', {
        sensor: sensor.name,
        index,
        notBefore: shownAt + (delay + MARGIN_SECONDS) * patience,
        region,
      }),
    ),
  );
}

/** Shows black, and waits until every witness sees it. */
export async function darken(projector: LiveProjector, witnesses: Witness[], clock: Clock): Promise<void> {
  const shownAt = await show(projector, BLACK_PATTERN);
  await clock.sleep(shownAt + 1.5 * Math.max(0, ...witnesses.map(({ delay }) => delay)) + MARGIN_SECONDS - clock.now());
}
