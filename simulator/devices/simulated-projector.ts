import type { Pattern, Projector, ProjectorInfo } from '../../shared/devices/projector.js';
import type { WorldAccess } from '../world/world.js';

/** Throws patterns into the simulated room. Game frames are drawn by whoever watches, with the real renderer. */
export class SimulatedProjector implements Projector {
  readonly info: ProjectorInfo;

  constructor(
    private readonly access: WorldAccess,
    private readonly unit: number,
  ) {
    const { width, height } = access.world.installation.units[unit].projector.optics;
    this.info = { width, height };
  }

  show(pattern: Pattern | null): Promise<void> {
    return this.access.showPattern(this.unit, pattern);
  }

  async close(): Promise<void> {}
}
