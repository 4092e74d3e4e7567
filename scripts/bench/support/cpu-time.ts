import { median } from '../../../shared/math/statistics.js';

/** The median processor time of some work after one run to warm up. Unlike wall time, it holds on a busy computer. */
export async function cpuMs(work: () => unknown, repeats = 3): Promise<number> {
  await work();
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return median(times);
}
