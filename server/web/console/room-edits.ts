import { RefusedError } from '../../../shared/errors.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import type { Master } from '../../master.js';

const KEPT = 50;

interface Edit {
  description: string;
  before: { room: Room; rig?: Rig };
  after: { room: Room | null; rig: Rig | null };
}

/** The installer's changes to the room, which can be taken back in turn until something else replaces it. */
export class RoomEdits {
  private edits: Edit[] = [];

  constructor(private readonly master: Master) {}

  get last(): string | null {
    return this.undoable?.description ?? null;
  }

  /** Work the change out first, so that a wrong request interrupts no game. */
  apply(description: string, change: { room: Room; rig?: Rig }): Promise<void> {
    return this.record(description, () => this.master.change(() => change));
  }

  async record(description: string, change: () => Promise<void>): Promise<void> {
    const { master } = this;
    const { room, rig } = master;
    const earlier = this.undoable ? this.edits.slice(1 - KEPT) : [];
    await change();
    const after = { room: master.room, rig: master.rig };
    this.edits = room ? [...earlier, { description, before: { room, ...(rig && { rig }) }, after }] : [];
  }

  async undo(): Promise<void> {
    const edit = this.undoable;
    if (!edit) throw new RefusedError('There is nothing to undo.');
    await this.master.change(() => edit.before);
    this.edits.pop();
  }

  private get undoable(): Edit | undefined {
    const edit = this.edits.at(-1);
    return edit?.after.room === this.master.room && edit.after.rig === this.master.rig ? edit : undefined;
  }
}
