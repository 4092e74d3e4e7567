import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Figure } from '../../../tests/harness/measure.js';

const JOB = fileURLToPath(new URL('../../../tests/harness/room-scaling-job.js', import.meta.url));

/** The cost of a room with ten times the points. Each size runs in a process of its own, for its peak memory. */
export async function run(): Promise<Figure[]> {
  return ['pixels', 'area'].flatMap((growing) => {
    const [small, large] = [1, 10].map((factor): { cpuMs: number; megabytes: number } =>
      JSON.parse(execFileSync(process.execPath, [JOB, growing, String(factor)]).toString()),
    );
    return (['cpuMs', 'megabytes'] as const).map((key) => ({
      name: `ten times the ${growing}: ${key === 'cpuMs' ? 'time' : 'memory'}`,
      value: large[key] / small[key],
      unit: 'x',
      note: `${small[key].toFixed(0)} to ${large[key].toFixed(0)} ${key === 'cpuMs' ? 'ms' : 'MB'}; goal 12x at most`,
    }));
  });
}
