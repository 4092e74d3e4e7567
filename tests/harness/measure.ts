import { execFileSync } from 'node:child_process';

import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../server/package-paths.js';
import { median, quantile } from '../../shared/math/statistics.js';

/** One line of the benchmark's table. */
export interface Figure {
  name: string;
  value: number | string;
  unit?: string;
  /** The spread, the peer's figure, the goal, or why the row could not run. */
  note?: string;
}

/** What each file in rows/ exports as `run`. */
export type Row = () => Promise<Figure[]>;

export interface Timing {
  medianMs: number;
  /** From the 10th to the 90th percentile. */
  spreadMs: number;
}

export async function time(work: () => unknown, repeats = 9): Promise<Timing> {
  await work();
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return timingOf(times);
}

export function timingOf(timesMs: number[]): Timing {
  return { medianMs: median(timesMs), spreadMs: quantile(timesMs, 0.9) - quantile(timesMs, 0.1) };
}

/** Our time beside a peer's, which is null when the peer is not installed. */
export function compared(name: string, ours: Timing, peerName: string, peer: Timing | null, goal: string): Figure {
  const rounded = (ms: number): number => Number(ms.toPrecision(3));
  const against = peer
    ? `${peerName} ${rounded(peer.medianMs)} ±${rounded(peer.spreadMs)} ms; ${(peer.medianMs / ours.medianMs).toFixed(1)}x as fast; ${goal}`
    : `${peerName} is missing`;
  return { name, value: ours.medianMs, unit: 'ms', note: `±${rounded(ours.spreadMs)}; ${against}` };
}

/** Runs a script of scripts/bench/peers under the system's Python, on one thread. Null when Python or its library is missing. */
export function runPeer<T>(script: string, input: unknown): T | null {
  try {
    const output = execFileSync(
      process.env.ROOMLIGHT_PYTHON ?? '/usr/bin/python3',
      ['-B', join(PACKAGE_ROOT, 'scripts/bench/peers', script)],
      {
        input: JSON.stringify(input),
        env: { ...process.env, OMP_NUM_THREADS: '1' },
        stdio: 'pipe',
        maxBuffer: 2 ** 28,
      },
    );
    return JSON.parse(output.toString());
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: Buffer };
    if (code === 'ENOENT' || stderr?.includes('ModuleNotFoundError')) return null;
    throw error;
  }
}
