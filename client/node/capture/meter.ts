import { CHANGED_LEVELS, overallGain } from '../../../calibration/graycode/change.js';
import { samplePixels } from '../../../calibration/graycode/exposure.js';
import type { Image } from '../../../shared/devices/image.js';
import type { Sensor } from '../../../shared/devices/sensor.js';
import { quantile } from '../../../shared/math/statistics.js';

/** In seconds, from the longest that 30 frames a second allow. The first choice is one frame of a projector at 60 Hz. */
const EXPOSURES = [0.03, 0.0166, 0.0083, 0.0042, 0.0021, 0.001, 0.0005];
const FIRST_CHOICE = 1;
/** The grey level of the brightest stripes, leaving out glints. Below `unusable`, the camera's own gain does better. */
const STRIPE_LEVEL = { quantile: 0.95, most: 240, least: 150, unusable: 80 };
const FEWEST_LIT_SAMPLES = 50;

/**
 * Fixes a camera's exposure so that the stripes now showing are bright, and not clipped. Auto-exposure aims at the mean of the
 * whole image, and so blows out a small picture in a dark room. `dark` is an image from before the stripes.
 */
export async function meterStripes(
  sensor: Pick<Sensor, 'holdExposure'>,
  dark: Image,
  look: () => Promise<Image>,
): Promise<void> {
  if (!sensor.holdExposure) return;
  const striped = await look();
  const gain = Math.min(1, overallGain(dark, striped));
  const lit = samplePixels(dark.data.length).filter((i) => striped.data[i] >= gain * dark.data[i] + CHANGED_LEVELS);
  if (lit.length < FEWEST_LIT_SAMPLES) return;
  const tried = new Set<number>();
  for (let step = FIRST_CHOICE; await sensor.holdExposure(EXPOSURES[step]); ) {
    tried.add(step);
    const { data } = await look();
    const level = quantile(
      lit.map((i) => data[i]),
      STRIPE_LEVEL.quantile,
    );
    const isDim = level < STRIPE_LEVEL.least && !tried.has(step - 1);
    const next = level > STRIPE_LEVEL.most ? step + 1 : isDim ? step - 1 : step;
    if (next < 0 && level < STRIPE_LEVEL.unusable) await sensor.holdExposure(null);
    if (next === step || next < 0 || next === EXPOSURES.length) return;
    step = next;
  }
}
