import { proxy, type Remote } from 'comlink';
import { depthImageOf, type UnitStages } from '../../../calibration/stages.js';
import type { UnitLink } from '../../units/unit-link.js';
import { WorkThread } from '../../work-thread.js';
import type { ModelRoom } from './model-room.js';
import type { SolvedSite, SolveInput } from './solve-site.js';
import type { Solver } from './solve-worker.js';

const startSolver = (): WorkThread<Solver> => new WorkThread('server/jobs/solve/solve-worker.js');

/** Runs a job on a solver thread of its own, and ends that thread. */
export async function withSolver<T>(job: (solver: Remote<Solver>) => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  return withThread(startSolver(), (thread) => unlessCancelled(thread.run(job), signal));
}

export function withRoomThread<T>(use: (modelRoom: ModelRoom) => Promise<T>): Promise<T> {
  return withThread(new WorkThread<{ modelRoom: ModelRoom }>('server/jobs/solve/room-worker.js'), (thread) =>
    use((input) => thread.run((work) => work.modelRoom(input))),
  );
}

/** Solves what `capture` gives. The threads load their code while it runs, and the units do their share. */
export function solveAfter(
  capture: () => Promise<SolveInput>,
  units: UnitLink[],
  signal: AbortSignal,
): Promise<{ input: SolveInput; solved: SolvedSite }> {
  return withThread(startSolver(), (thread) =>
    withRoomThread(async (modelRoom) => {
      const input = await capture();
      const solving = thread.run((solver) => solver.solveSite(input, proxy(stagesOnUnits(units)), proxy(modelRoom)));
      return { input, solved: await unlessCancelled(solving, signal) };
    }),
  );
}

function withThread<Work, T>(thread: WorkThread<Work>, use: (thread: WorkThread<Work>) => Promise<T>): Promise<T> {
  return use(thread).finally(() => thread.close());
}

function unlessCancelled<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener('abort', () => reject(signal.reason));
    work.then(resolve, reject);
  });
}

/** Has each unit solve its own projectors, and one unit of each pair register the two. */
function stagesOnUnits(units: UnitLink[]): UnitStages {
  const linkTo = (unit: string): UnitLink => units.find(({ name }) => name === unit) ?? units[0];
  return {
    fitProjector: (view, { unit, name, width, height }) =>
      linkTo(unit).call('fitProjector', { view, projector: { name, width, height } }),
    registerPair: (first, second, matches) =>
      linkTo(second.unit).call('registerPair', { first: depthImageOf(first), second: depthImageOf(second), matches }),
  };
}
