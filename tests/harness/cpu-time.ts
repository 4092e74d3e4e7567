import { readdirSync, readFileSync } from 'node:fs';
import { sum } from '../../shared/math/statistics.js';
import { type Timing, timingOf } from './measure.js';

/** The processor time of some work after one run to warm up. Unlike wall time, it holds on a busy computer. */
export async function cpuTime(work: () => unknown, repeats = 5): Promise<Timing> {
  await work();
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return timingOf(times);
}

/** The processor time that another process has used so far, in all its threads. It needs Linux. */
export function cpuMsOf(pid: number): number {
  const nanoseconds = (thread: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return sum(readdirSync(`/proc/${pid}/task`).map(nanoseconds)) / 1e6;
}
