import { rangesOf, SENSOR_MAKES, SENSOR_NAMES } from '../../../shared/room/sensor-makes.js';
import { metres } from '../../../shared/words.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { foundNear } from '../../../tests/harness/range-trial.js';

const TRIES = 80;

/** Whether perception still finds touches and stomps where coverage says that its range ends. */
export async function run(): Promise<Figure[]> {
  return SENSOR_NAMES.flatMap((sensor) =>
    (['touch', 'stomp'] as const).map((gesture): Figure => {
      const rangeM = rangesOf(SENSOR_MAKES[sensor])[gesture === 'touch' ? 'touch' : 'foot'];
      const { found, inView } = foundNear(sensor, gesture, rangeM, TRIES);
      return { name: `${sensor}: ${gesture} just within ${metres(rangeM)}`, value: `${found} of ${inView}` };
    }),
  );
}
