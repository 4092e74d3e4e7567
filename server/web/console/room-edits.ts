import { RefusedError } from '../../../shared/errors.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { Turns } from '../../turns.js';
import type { Master } from '../master-parts.js';

const KEPT = 50;

interface Edit {
  description: string;
  before: { room: Room; rig?: Rig };
  after: { room: Room | null; rig: Rig | null };
}

/** The installer's changes to the room, which can be taken back in turn until something else replaces it. */
export class RoomEdits {
  private edits: Edit[] = [];
  private readonly turns = new Turns();

  constructor(private readonly master: Master) {}

  get last(): string | null {
    return this.undoable?.description ?? null;
  }

  /** A quick change, which waits its turn behind others of its kind. */
  apply(description: string, change: (room: Room | null) => Room): Promise<void> {
    const { model, runner } = this.master;
    return this.turns.take(() => {
      runner.requireIdle();
      return this.record(description, () => model.commit(() => ({ room: change(model.room) })));
    });
  }

  async record<T>(description: string, change: () => Promise<T>): Promise<T> {
    const { model } = this.master;
    const { room, storedRig: rig } = model;
    const earlier = this.undoable ? this.edits.slice(1 - KEPT) : [];
    const result = await change();
    const after = { room: model.room, rig: model.storedRig };
    this.edits = room ? [...earlier, { description, before: { room, ...(rig && { rig }) }, after }] : [];
    return result;
  }

  undo(): Promise<void> {
    return this.turns.take(async () => {
      const edit = this.undoable;
      if (!edit) throw new RefusedError('There is nothing to undo.');
      this.master.runner.requireIdle();
      await this.master.model.commit(() => edit.before);
      this.edits.pop();
    });
  }

  private get undoable(): Edit | undefined {
    const { room, storedRig: rig } = this.master.model;
    const edit = this.edits.at(-1);
    return edit?.after.room === room && edit.after.rig === rig ? edit : undefined;
  }
}
