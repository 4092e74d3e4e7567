import type { Remote } from 'comlink';
import { depthImageOf, type UnitStages } from '../../../calibration/stages.js';
import type { UnitLink } from '../../units/unit-link.js';
import { WorkThread } from '../../work-thread.js';
import type { Solver } from './solve-worker.js';

/** Runs a job on a solver thread of its own. */
export async function withSolver<T>(job: (solver: Remote<Solver>) => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  const thread = new WorkThread<Solver>('server/jobs/solve/solve-worker.js');
  const cancelled = new Promise<never>((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason)));
  return Promise.race([thread.run(job), cancelled]).finally(() => thread.close());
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
