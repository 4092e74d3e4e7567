import { execFileSync } from 'node:child_process';
import { Site } from '../../../server/site/site.js';
import { systemClock as clock } from '../../../shared/devices/clock.js';
import { seededRandom } from '../../../shared/math/random.js';
import { median } from '../../../shared/math/statistics.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { pack } from '../../../simulator/world/messages.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { ProcessRoom, trueCalibration } from '../../../tests/harness/process-room.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { until } from '../../../tests/harness/until.js';
import { say } from '../../terminal.js';

const MINUTES = Number(process.env.ROOMLIGHT_MINUTES ?? 30);
const UNITS = 6;
const SAMPLE_SECONDS = 2;
const PERIODS = 15;
const UP: Vec3 = [0, 1, 0];

const COLUMNS = {
  masterMb: ['master’s memory', 'MB'],
  unitMb: ['largest unit’s memory', 'MB'],
  delayMs: ['worst unit’s delay', 'ms'],
  frameRate: ['slowest unit’s frames', 'a second'],
  tickRate: ['ticks', 'a second'],
};
type Sample = Record<keyof typeof COLUMNS, number>;
const KEYS = Object.keys(COLUMNS) as (keyof Sample)[];

const medianOf = (samples: Sample[], key: keyof Sample): number => median(samples.map((sample) => sample[key]));
const residentMb = (pid = 0): number => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

/** Six units and a master, each its own process, while the simulated player walks about, stomps and shoots. */
export function run(): Promise<Figure[]> {
  return inScratchFolder(async (folder) => {
    const site = new Site(folder);
    const room = new ProcessRoom(site);
    await site.save(await trueCalibration(UNITS));
    try {
      await room.startMaster(UNITS);
      for (let n = 1; n <= UNITS; n++) room.startUnit(`unit-${n}`, ['--sensor', `sim:${n}`, '--display', `sim:${n}`]);
      await until(async () => (await room.status())?.units.every(({ tracking }) => tracking), 300);
      return await soak(room);
    } finally {
      await room.close();
    }
  });
}

async function soak(room: ProcessRoom): Promise<Figure[]> {
  const simulator = room.client.openSocket(() => {}, '/simulator');
  const random = seededRandom(1);
  const perPeriod = Math.max(1, Math.round((60 * MINUTES) / SAMPLE_SECONDS / PERIODS));
  const samples: Sample[] = [];
  let last = { status: await until(() => room.status()), time: clock.now() };
  const start = last.time;
  say(['Minute', ...Object.values(COLUMNS).map(([name, unit]) => `${name} (${unit})`)].join('  '));
  while (samples.length < perPeriod * PERIODS) {
    await clock.sleep(start + SAMPLE_SECONDS * (samples.length + 1) - clock.now());
    const point: Vec3 = [3 * random() - 1.5, 0, 2 * random() - 1];
    const action = random() < 0.5 ? { do: 'shoot' as const, point } : { do: 'touch' as const, point, normal: UP };
    simulator.send(pack({ type: 'act', urgent: false, action }));
    const [status, time] = [await until(() => room.status()), clock.now()];
    const [masterMb, ...unitMbs] = [...room.processes.values()].map(({ pid }) => residentMb(pid));
    samples.push({
      masterMb,
      unitMb: Math.max(...unitMbs),
      delayMs: Math.max(...status.units.map(({ delayMs }) => delayMs ?? Number.POSITIVE_INFINITY)),
      frameRate: Math.min(...status.units.map(({ frameRate }) => frameRate ?? 0)),
      tickRate: (status.tick - last.status.tick) / (time - last.time),
    });
    last = { status, time };
    if (samples.length % perPeriod > 0) continue;
    const cells = KEYS.map((key) =>
      medianOf(samples.slice(-perPeriod), key).toFixed(0).padStart(COLUMNS[key].join(' ()').length),
    );
    say([((time - start) / 60).toFixed(1).padStart('Minute'.length), ...cells].join('  '));
  }
  simulator.terminate();

  // The first third is left to the heaps and the compilers to settle.
  const third = samples.length / 3;
  const [middle, end] = [samples.slice(third, 2 * third), samples.slice(2 * third)];
  return [
    ...KEYS.map((key) => ({
      name: `${COLUMNS[key][0]}, last third of ${MINUTES} minutes`,
      value: medianOf(end, key),
      unit: COLUMNS[key][1],
      note: `${medianOf(middle, key).toFixed(1)} in the middle third`,
    })),
    { name: 'lost connections', value: last.status.units.reduce((sum, unit) => sum + unit.disconnections, 0) },
  ];
}
