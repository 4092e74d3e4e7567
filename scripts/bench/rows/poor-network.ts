import type { Figure } from '../../../tests/harness/measure.js';
import { playOverPoorNetwork } from '../../../tests/harness/network-trials.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';

const SECONDS = 60;

/** Three units behind a proxy: first with 40 to 80 ms each way and cuts, then with half the bandwidth that they need. */
export async function run(): Promise<Figure[]> {
  const cut = await inScratchFolder((folder) => playOverPoorNetwork(folder, 'jitter and cuts', SECONDS));
  const slow = await inScratchFolder((folder) => playOverPoorNetwork(folder, 'half the bandwidth', SECONDS));
  const [early, late] = [slow.delaysMs.slice(0, SECONDS / 2), slow.delaysMs.slice(SECONDS / 2)].map((half) =>
    Math.max(...half),
  );
  return [
    {
      name: 'cuts: hits counted twice',
      value: cut.doubled,
      note: `of ${cut.made}, in ${cut.disconnections} cuts; all units converged`,
    },
    { name: 'cuts: hits lost', value: cut.lost, note: 'a cut loses what is under way, and what happens during it' },
    { name: 'cuts: worst clock error', value: cut.worstClockMs, unit: 'ms', note: 'goal 5' },
    { name: 'half the bandwidth: hits lost or doubled', value: slow.lost + slow.doubled, note: `of ${slow.made}` },
    { name: 'half the bandwidth: events missed or repeated', value: slow.eventsMissed + slow.eventsRepeated },
    {
      name: 'half the bandwidth: worst delay, second half',
      value: late,
      unit: 'ms',
      note: `${early} in the first; ${slow.drops} frames dropped`,
    },
    { name: 'half the bandwidth: longest queue either way', value: 1000 * slow.longestQueueSeconds, unit: 'ms' },
  ];
}
