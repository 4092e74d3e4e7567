import { proxy } from 'comlink';
import { RefusedError } from '../../../shared/errors.js';
import { draftOf, type PlanDraft, rigOf } from '../../../shared/planning/planned-rig.js';
import type { PlanRequest } from '../../../shared/planning/request.js';
import type { Room } from '../../../shared/room/room.js';
import { withSolver } from '../../jobs/solve/off-thread.js';
import type { Master } from '../master-parts.js';

/** The plan that the consoles are working on. It lasts until it is saved, or its room is replaced. */
export class PlanTable {
  private unsaved: { draft: PlanDraft; mesh: Room['mesh'] } | null = null;

  constructor(private readonly master: Master) {}

  get state(): { draft: PlanDraft | null; isSaved: boolean } {
    const { room, plannedRig } = this.master.model;
    if (this.unsaved && this.unsaved.mesh === room?.mesh) return { draft: this.unsaved.draft, isSaved: false };
    const draft = draftOf(plannedRig);
    return { draft, isSaved: draft !== null };
  }

  search(request: PlanRequest): Promise<void> {
    const room = this.requireRoom();
    return this.master.runner.run('plan', async ({ onProgress, signal }) => {
      onProgress('Surveying the room', 0);
      // A cancelled job's thread is ended, and needs no telling.
      const report = proxy((message: string, fraction: number) => signal.aborted || onProgress(message, fraction));
      this.change(await withSolver((solver) => solver.planUnits(room, request, report), signal));
    });
  }

  /** Null goes back to the saved plan. */
  change(draft: PlanDraft | null): void {
    this.unsaved = draft && { draft, mesh: this.requireRoom().mesh };
  }

  async save(): Promise<void> {
    this.master.runner.requireIdle();
    const draft = this.requireDraft();
    await this.master.model.savePlan(rigOf(draft));
    if (this.unsaved?.draft === draft) this.unsaved = null;
  }

  sheet(): Promise<string> {
    const [room, draft] = [this.requireRoom(), this.requireDraft()];
    return withSolver((solver) => solver.hangingSheet(room, draft));
  }

  private requireRoom(): Room {
    const { room } = this.master.model;
    if (!room) throw new RefusedError('There is no room to plan yet. Import one first.');
    return room;
  }

  private requireDraft(): PlanDraft {
    const { draft } = this.state;
    if (!draft) throw new RefusedError('There is no plan yet. Make one first.');
    return draft;
  }
}
