import { readFileSync } from 'node:fs';

/** A process's memory. It needs Linux. Node's own `maxRSS` will not do for the peak, since it starts at the parent's. */
export function memoryOf(pid: number): { megabytes: number; peakMegabytes: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const read = (field: string): number => Number(status.match(`${field}:\\s+(\\d+)`)?.[1]) / 1024;
  return { megabytes: read('VmRSS'), peakMegabytes: read('VmHWM') };
}
