import type { Remote } from 'comlink';
import { RefusedError } from '../../../shared/errors.js';
import type { LayoutItem } from '../../../shared/mapping/layout/items.js';
import type { PreviewState } from '../../../shared/mapping/layout/preview.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { confirmLayout, readConfirmedLayout } from '../../site/layout-store.js';
import type { SetAside } from '../../site/set-aside.js';
import type { SiteModel } from '../../site/site-model.js';
import { Turns } from '../../turns.js';
import { WorkThread } from '../../work-thread.js';
import type { Show } from '../show.js';
import type { Draft, LayoutWork } from './layout-worker.js';

const PREVIEW_EXPERIENCE = 'layout-preview';
const IDLE_THREAD_MS = 120_000;

/** The layout that an installer is mending, until they confirm it. */
export class LayoutEditor {
  private draft: Draft | null = null;
  private isConfirmed = false;
  /** It holds the draft, in the room of that revision. */
  private worker: { thread: WorkThread<LayoutWork>; revision: number } | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly turns = new Turns();

  constructor(
    private readonly model: SiteModel,
    private readonly show: Show,
    private readonly setAside: SetAside,
  ) {}

  /** Runs one edit at a time, on a draft that is up to date with the room, and returns the state afterwards. */
  edit(change: (editor: LayoutEditor) => unknown = () => {}): Promise<PreviewState> {
    return this.turns.take(async () => {
      await this.refresh();
      await change(this);
      const { draft, isConfirmed, isProjected } = this;
      return { items: draft?.placed ?? [], seed: draft?.saved.seed ?? 0, isConfirmed, isProjected };
    });
  }

  /** Lays out new items, or the present ones again. */
  async propose(items = this.requireDraft().saved.items as LayoutItem[], seed: number): Promise<void> {
    await this.redraft((work) => work.generate(items, seed));
    this.isConfirmed = false;
    if (this.isProjected) await this.project(true);
  }

  /** The projection follows only the end of a drag. */
  async move(index: number, point: Vec3, yaw: number | undefined, isDragging: boolean): Promise<void> {
    this.requireDraft();
    await this.redraft((work) => work.move(index, point, yaw));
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
    await confirmLayout(this.model.site, draft.saved);
    this.isConfirmed = true;
    if (this.isProjected) await this.project(false);
    else if (['playing', 'paused'].includes(this.show.state)) await this.show.play();
  }

  async project(isOn: boolean): Promise<void> {
    if (isOn) await this.show.showTool(PREVIEW_EXPERIENCE, this.requireDraft().saved);
    else if (this.isProjected) await this.show.showTool(null);
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = null;
    clearTimeout(this.idleTimer);
    await worker?.thread.close();
  }

  private get isProjected(): boolean {
    return this.show.experience?.name === PREVIEW_EXPERIENCE;
  }

  private async refresh(): Promise<void> {
    if (!this.model.room)
      throw new RefusedError('There is no room to lay out yet. Calibrate, or import a room, first.');
    // "roomlight place --save" may have stored another since.
    const isEdited = this.draft && !this.isConfirmed;
    const saved = isEdited ? this.draft?.saved : await readConfirmedLayout(this.model.site, this.setAside);
    this.isConfirmed = !isEdited && Boolean(saved);
    if (!saved) this.draft = null;
    else if (!isEdited || this.worker?.revision !== this.model.revision)
      await this.redraft((work) => work.restore(saved));
  }

  private async redraft(job: (work: Remote<LayoutWork>) => Promise<Draft>): Promise<void> {
    const { rig, revision } = this.model;
    this.worker ??= { thread: new WorkThread('server/show/layout/layout-worker.js'), revision: -1 };
    const { worker } = this;
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => void this.turns.take(() => this.close()), IDLE_THREAD_MS).unref();
    if (worker.revision !== revision) await worker.thread.run((work) => work.enter(this.model.requireRoom(), rig));
    worker.revision = revision;
    this.draft = await worker.thread.run(job);
  }

  private requireDraft(): Draft {
    if (!this.draft) throw new RefusedError('There is no layout yet. Open a layout file first.');
    return this.draft;
  }
}
