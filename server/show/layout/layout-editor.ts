import { RefusedError } from '../../../shared/errors.js';
import { FreeSpace } from '../../../shared/mapping/free-space.js';
import type { LayoutItem } from '../../../shared/mapping/layout/items.js';
import { Layout } from '../../../shared/mapping/layout/layout.js';
import type { PreviewState } from '../../../shared/mapping/layout/preview.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import type { Master } from '../../master.js';
import { confirmLayout, readConfirmedLayout } from '../../site/layout-store.js';

const PREVIEW_EXPERIENCE = 'layout-preview';

const editors = new WeakMap<Master, LayoutEditor>();

/** The layout that an installer is mending, until they confirm it. */
export class LayoutEditor {
  private prepared: { rig: Rig | null; space: FreeSpace } | null = null;
  private draft: Layout | null = null;
  private isConfirmed = false;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(private readonly master: Master) {}

  /** Runs one edit at a time, on a draft that is up to date with the room, and returns the state afterwards. */
  static edit(master: Master, change: (editor: LayoutEditor) => unknown = () => {}): Promise<PreviewState> {
    const editor = editors.get(master) ?? new LayoutEditor(master);
    editors.set(master, editor);
    const done = editor.queue.then(async () => {
      await editor.refresh();
      await change(editor);
      return editor.state;
    });
    editor.queue = done.catch(() => {});
    return done;
  }

  /** Lays out new items, or the present ones again. */
  async propose(items: LayoutItem[] | undefined, seed: number): Promise<void> {
    this.draft = Layout.generate(this.space, items ?? this.requireDraft().items, seed);
    this.isConfirmed = false;
    if (this.isProjected) await this.project(true);
  }

  /** The projection follows only the end of a drag. */
  async move(index: number, point: Vec3, yaw: number | undefined, isDragging: boolean): Promise<void> {
    this.requireDraft().move(index, point, yaw);
    this.isConfirmed = false;
    if (this.isProjected && !isDragging) await this.project(true);
  }

  /** Stores the layout and restarts the game with it. */
  async confirm(despiteRed: boolean): Promise<void> {
    const draft = this.requireDraft();
    const red = draft.placed.filter(({ valid }) => !valid).length;
    if (red > 0 && !despiteRed)
      throw new RefusedError(
        `${red} of the items ${red === 1 ? 'is' : 'are'} not valid. Move the red boxes, or confirm with "despiteRed".`,
      );
    await confirmLayout(this.master.site, draft.saved);
    this.isConfirmed = true;
    if (this.isProjected) await this.project(false);
    else if (this.master.status.mode === 'playing') await this.master.play(this.master.chosen.folder);
  }

  async project(isOn: boolean): Promise<void> {
    if (isOn) await this.master.interrupt(PREVIEW_EXPERIENCE, this.requireDraft().saved);
    else if (this.isProjected) await this.master.interrupt(null);
  }

  private get isProjected(): boolean {
    return this.master.experience.name === PREVIEW_EXPERIENCE;
  }

  private get state(): PreviewState {
    const { draft, isConfirmed, isProjected } = this;
    return { items: draft?.placed ?? [], seed: draft?.seed ?? 0, isConfirmed, isProjected };
  }

  private get space(): FreeSpace {
    const room = requireRoom(this.master);
    const { rig } = this.master;
    if (this.prepared?.space.room !== room || this.prepared.rig !== rig) {
      this.prepared = { rig, space: new FreeSpace(room, rig) };
      if (this.draft) this.draft = Layout.restore(this.prepared.space, this.draft.saved);
    }
    return this.prepared.space;
  }

  private async refresh(): Promise<void> {
    const { space } = this;
    // "roomlight place --save" may have stored another since.
    if (this.draft && !this.isConfirmed) return;
    const saved = await readConfirmedLayout(this.master.site);
    this.draft = saved && Layout.restore(space, saved);
    this.isConfirmed = saved !== null;
  }

  private requireDraft(): Layout {
    if (!this.draft) throw new RefusedError('There is no layout yet. Open a layout file first.');
    return this.draft;
  }
}

function requireRoom({ room }: Master): Room {
  if (!room) throw new RefusedError('There is no room to lay out yet. Calibrate, or import a room, first.');
  return room;
}
