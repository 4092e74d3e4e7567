import { systemClock as clock } from '../../../shared/devices/clock.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import { install } from '../../../simulator/installation.js';
import type { Vector } from '../../../simulator/vectors.js';
import { trueMissesPx, withProjectorTurned } from '../../../tests/harness/knocks.js';
import { startLiveRoom } from '../../../tests/harness/live-room.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { say } from '../../terminal.js';

const CHECKS = Number(process.env.ROOMLIGHT_RUNS ?? 50);
const KNOCKS: [name: string, unit: number, pixels: Vector][] = [
  ['sideways', 0, [0, 3, 0]],
  ['upwards', 1, [3, 0, 0]],
];

/** Two calibrated units that may mend themselves: first untouched, then with each projector turned by 3 px. */
export const run = (): Promise<Figure[]> =>
  inScratchFolder(async (folder) => {
    let installation = install({ sensor: 'kinect-v1', units: 2 });
    const { master, simulation, close } = await startLiveRoom(installation, folder, { experience: 'test-grid' });
    try {
      await master.jobs.calibrate();
      await master.scheduler.change({ mayMend: true });
      const [shifts, seconds]: number[][] = [[], []];
      let alarms = 0;
      for (let i = 0; i < CHECKS; i++) {
        const start = clock.now();
        const { projectors, mends } = await master.selfCheck.run();
        say(`Check ${i + 1}: ${projectors.map(({ shiftPx }) => shiftPx).join(' and ')} px`);
        seconds.push(clock.now() - start);
        shifts.push(...projectors.map(({ shiftPx }) => shiftPx ?? Number.POSITIVE_INFINITY));
        alarms += mends.length;
      }
      const figures: Figure[] = [
        { name: 'Untouched: units redone', value: alarms, note: `in ${CHECKS} checks` },
        { name: 'Untouched: largest reading', value: Math.max(...shifts), unit: 'px' },
        { name: 'A check of two projectors', value: median(seconds), unit: 's' },
      ];
      for (const [name, unit, pixels] of KNOCKS) {
        installation = withProjectorTurned(installation, unit, pixels);
        simulation.rearrange(installation);
        const missesPx = (): number[] => (master.model.rig ? trueMissesPx(installation, unit, master.model.rig) : []);
        const before = median(missesPx());
        const { mends } = await master.selfCheck.run();
        const told = mends.map(({ found, reason }) => reason ?? found).join(' ');
        const note = `${quantile(missesPx(), 0.95).toFixed(2)} px at the 95th percentile, and ${before.toFixed(2)} px before. ${told}`;
        figures.push({
          name: `Turned ${name}: true median miss afterwards`,
          value: median(missesPx()),
          unit: 'px',
          note,
        });
      }
      return figures;
    } finally {
      await close();
    }
  });
