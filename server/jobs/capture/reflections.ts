import { setImmediate } from 'node:timers/promises';
import { BLACK_PATTERN } from '../../../calibration/graycode/patterns.js';
import { lightSeenIn, type SeenLight } from '../../../calibration/photometry/measure-reflections.js';
import { stripePattern } from '../../../calibration/photometry/patterns.js';
import type { View } from '../../../shared/rig/observations.js';
import { type LiveProjector, type LiveSensor, show } from './live-devices.js';
import type { Witness } from './probe.js';
import type { Turn } from './stripes.js';

/** For auto-exposure, after all projectors have lit up. */
const SETTLING_SECONDS = 0.8;
/** Nothing can check these frames afterwards, and colour may come later than luma did. */
const PATIENCE = { factor: 1.6, seconds: 0.05 };

/**
 * All projectors show stripes, and one round at a time swaps them while its witnesses take a colour photograph. The result
 * reads the photographs, once the views have been decoded.
 */
export async function captureSwaps(rounds: Turn[][]): Promise<(views: View[]) => Promise<SeenLight[]>> {
  const witnessesOf = (turns: Turn[]): Witness[] => turns.flatMap((turn) => turn.witnesses);
  const projectors = rounds.flat().map(({ projector }) => projector);
  const witnesses = witnessesOf(rounds.flat());
  const delay = PATIENCE.factor * Math.max(0, ...witnesses.map((each) => each.delay)) + PATIENCE.seconds;
  const photograph = async (among: Witness[], notBefore: number): Promise<Map<string, Uint8Array>> => {
    const take = async ({ name, link }: LiveSensor): Promise<[string, Uint8Array]> => [
      name,
      await link.call('photograph', { sensor: name, notBefore }),
    ];
    return new Map(await Promise.all([...new Set(among.map(({ sensor }) => sensor))].map(take)));
  };
  const showAll = async (swapped: Turn[] = []): Promise<number> => {
    const isSwapped = (each: LiveProjector): boolean => swapped.some(({ projector }) => projector === each);
    return Math.max(...(await Promise.all(projectors.map((each) => show(each, stripePattern(each, isSwapped(each)))))));
  };

  const settled = (await showAll()) + delay + SETTLING_SECONDS;
  // The first frame after a change of streams is often badly exposed.
  await photograph(witnesses, settled - SETTLING_SECONDS);
  const before = await photograph(witnesses, settled);
  const after = new Map<string, Map<string, Uint8Array>>();
  for (const round of rounds) {
    const photographs = await photograph(witnessesOf(round), (await showAll(round)) + delay);
    for (const { projector } of round) after.set(projector.name, photographs);
  }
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
