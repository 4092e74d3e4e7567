import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type Remote, wrap } from 'comlink';
import { depthImageOf, type UnitStages } from '../../../calibration/stages.js';
import { threadEndpoint } from '../../../shared/protocol/thread-endpoint.js';
import { builtPath } from '../../package-paths.js';
import type { UnitLink } from '../../units/unit-link.js';
import type { Solver } from './solve-worker.js';

/** Runs a job on a solver thread of its own, whose memory goes with it. */
export async function withSolver<T>(job: (solver: Remote<Solver>) => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  const worker = new Worker(builtPath('server/jobs/solve/solve-worker.js'));
  const crashed = once(worker, 'exit').then(() => Promise.reject(new Error('The solver stopped unexpectedly.')));
  const cancelled = new Promise<never>((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason)));
  try {
    return await Promise.race([job(wrap<Solver>(threadEndpoint(worker))), crashed, cancelled]);
  } finally {
    await worker.terminate();
  }
}

/** Has each unit solve its own projectors, and one unit of each pair register the two. */
export function stagesOnUnits(units: UnitLink[]): UnitStages {
  const linkTo = (unit: string): UnitLink => units.find(({ name }) => name === unit) ?? units[0];
  return {
    fitProjector: (view, { unit, name, width, height }) =>
      linkTo(unit).call('fitProjector', { view, projector: { name, width, height } }),
    registerPair: (first, second, matches) =>
      linkTo(second.unit).call('registerPair', { first: depthImageOf(first), second: depthImageOf(second), matches }),
  };
}
