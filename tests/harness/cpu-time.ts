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
