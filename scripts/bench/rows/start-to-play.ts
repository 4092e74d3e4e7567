import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { sum } from '../../../shared/math/statistics.js';
import { programsToCompare } from '../../../tests/harness/baseline.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';

const UNIT_COUNTS = (process.env.ROOMLIGHT_UNITS ?? '3,6').split(',');
/** Each stage begins with the first line of the demo's that has these words. */
const STAGES = { scan: 'Scanning', flashes: 'Flashing', stripes: 'Projecting', colours: 'Measuring', solve: 'Solving' };
const TICKS_PER_CPU_SECOND = 100;

/** Of a process and its children, with the threads that have ended. It needs Linux. */
function cpuSecondsOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
  return (user + system) / TICKS_PER_CPU_SECOND + sum(children.map(cpuSecondsOf));
}

function megabytesIn(folder: string): number {
  return sum(readdirSync(folder, { recursive: true }).map((path) => statSync(join(folder, String(path))).size)) / 1e6;
}

async function measure(name: string, program: string, units: string, site: string): Promise<Figure[]> {
  const began = performance.now();
  const flags = ['demo', '--units', units, '--no-open', '--port', '0', '--site', site];
  const demo = spawn(process.execPath, [program, ...flags], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(demo, 'close');
  const starts = new Map<string, string>();
  let [rounds, last] = ['', ''];
  try {
    for await (last of createInterface(demo.stderr)) {
      const seconds = (performance.now() - began) / 1000;
      for (const [stage, words] of Object.entries(STAGES))
        if (last.includes(words) && !starts.has(stage)) starts.set(stage, `${stage} from ${seconds.toFixed(1)}`);
      rounds = last.match(/Projecting.* of (\d+)\)/)?.[1] ?? rounds;
      if (!last.startsWith('Playing')) continue;
      return [
        { name, value: seconds, unit: 's', note: [...starts.values()].join(', ') },
        {
          name: `${name}: processor time`,
          value: cpuSecondsOf(demo.pid as number),
          unit: 's',
          note: 'simulator included',
        },
        {
          name: `${name}: capture`,
          value: megabytesIn(join(site, 'capture')),
          unit: 'MB',
          note: `${rounds} rounds of stripes`,
        },
      ];
    }
    throw new Error(`The demo stopped before it played: ${last}`);
  } finally {
    demo.kill('SIGINT');
    demo.stderr.resume();
    await closed;
  }
}

/** From the start of `demo` to its first game, with each unit in a process of its own. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const units of UNIT_COUNTS)
    for (const { label, program } of programsToCompare())
      figures.push(...(await inScratchFolder((site) => measure(`${units} units${label}`, program, units, site))));
  return figures;
}
