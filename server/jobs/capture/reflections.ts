import { setImmediate } from 'node:timers/promises';
import { BLACK_PATTERN } from '../../../calibration/graycode/patterns.js';
import { lightSeenIn, type SeenLight } from '../../../calibration/photometry/measure-reflections.js';
import { stripePattern } from '../../../calibration/photometry/patterns.js';
import type { View } from '../../../shared/rig/observations.js';
import { type LiveProjector, type LiveSensor, show } from './live-devices.js';
import type { Witness } from './probe.js';

/** For auto-exposure, after all projectors have lit up. */
const SETTLING_SECONDS = 0.8;
/** Nothing can check these frames afterwards, and colour may come later than luma did. */
const PATIENCE = { factor: 1.6, seconds: 0.05 };

/**
 * All projectors show stripes, and one at a time swaps them while its witnesses take a colour photograph. The result
 * reads the photographs, once the views have been decoded.
 */
export async function captureSwaps(
  witnessed: Map<LiveProjector, Witness[]>,
): Promise<(views: View[]) => Promise<SeenLight[]>> {
  const projectors = [...witnessed.keys()];
  const witnesses = [...witnessed.values()].flat();
  const delay = PATIENCE.factor * Math.max(0, ...witnesses.map((each) => each.delay)) + PATIENCE.seconds;
  const photograph = async (among: Witness[], notBefore: number): Promise<Map<string, Uint8Array>> => {
    const take = async ({ name, link }: LiveSensor): Promise<[string, Uint8Array]> => [
      name,
      await link.call('photograph', { sensor: name, notBefore }),
    ];
    return new Map(await Promise.all([...new Set(among.map(({ sensor }) => sensor))].map(take)));
  };
  const showAll = async (swapped?: LiveProjector): Promise<number> =>
    Math.max(...(await Promise.all(projectors.map((each) => show(each, stripePattern(each, each === swapped))))));

  const settled = (await showAll()) + delay + SETTLING_SECONDS;
  // The first frame after a change of streams is often badly exposed.
  await photograph(witnesses, settled - SETTLING_SECONDS);
  const before = await photograph(witnesses, settled);
  const after = new Map<string, Map<string, Uint8Array>>();
  for (const [projector, among] of witnessed)
    after.set(projector.name, await photograph(among, (await showAll(projector)) + delay));
  await Promise.all(projectors.map((projector) => show(projector, BLACK_PATTERN)));
  return async (views) => {
    const seen: SeenLight[] = [];
    for (const view of views) {
      const projector = projectors.find(({ name }) => name === view.projector);
      const pair = [before.get(view.sensor), after.get(view.projector)?.get(view.sensor)];
      if (projector && pair[0] && pair[1]) seen.push(lightSeenIn({ view, projector, before: pair[0], after: pair[1] }));
      // The master must keep answering.
      await setImmediate();
    }
    return seen;
  };
}
