import { availableParallelism } from 'node:os';
import type { Remote } from 'comlink';
import { depthImageOf, type UnitStages } from '../../../calibration/stages.js';
import { groupBy } from '../../../shared/math/statistics.js';
import type { ProjectorFit, View } from '../../../shared/rig/observations.js';
import { WorkThread } from '../../work-thread.js';
import type { SavedSighting } from './decode-sightings.js';
import type { StandInWork } from './stand-in-worker.js';

/** Each holds a sighting's images. Node also reads no more than four images at once, so more would only wait. */
const MOST_THREADS = 4;

/** How many threads pay for their start. Each needs two cores, since other threads read its images. */
export function usefulStandIns(sensors: number): number {
  const count = Math.min(MOST_THREADS, sensors, availableParallelism() >> 1);
  return count > 1 ? count : 0;
}

/** Threads that take the units' part in solving a saved capture. Each job goes to the first that is free. */
export class StandIns implements UnitStages {
  private readonly threads: WorkThread<StandInWork>[];
  private readonly idle: WorkThread<StandInWork>[];
  private readonly waiting: ((thread: WorkThread<StandInWork>) => void)[] = [];

  constructor(count: number) {
    this.threads = Array.from({ length: count }, () => new WorkThread('server/jobs/solve/stand-in-worker.js'));
    this.idle = [...this.threads];
  }

  /** A sensor's sightings stay together, because they share the work on its depth. */
  async decode(sightings: SavedSighting[], onEach: (sighting: SavedSighting) => void): Promise<View[]> {
    const groups = [...groupBy(sightings, ({ sensor }) => sensor).values()];
    const views = groups.map((group) =>
      this.run((work) => {
        for (const sighting of group) onEach(sighting);
        return work.decodeSightings(group, false);
      }),
    );
    return (await Promise.all(views)).flat();
  }

  fitProjector: UnitStages['fitProjector'] = (view, projector) =>
    this.run<ProjectorFit>((work) => work.fitProjector(view, projector));

  registerPair: UnitStages['registerPair'] = (first, second, matches) =>
    this.run((work) => work.registerPair(depthImageOf(first), depthImageOf(second), matches));

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  /** A free thread gets its job at once, so that the caller can go on computing. */
  private async run<T>(job: (work: Remote<StandInWork>) => Promise<T>): Promise<T> {
    const thread = this.idle.pop() ?? (await new Promise<WorkThread<StandInWork>>((take) => this.waiting.push(take)));
    try {
      return await thread.run(job);
    } finally {
      const next = this.waiting.shift();
      if (next) next(thread);
      else this.idle.push(thread);
    }
  }
}
