import type { Remote } from 'comlink';
import { RefusedError } from '../../../shared/errors.js';
import type { LayoutItem } from '../../../shared/mapping/layout/items.js';
import type { SavedLayout } from '../../../shared/mapping/layout/layout.js';
import type { PreviewState } from '../../../shared/mapping/layout/preview.js';
import { isLayoutOf, type LaidProps, namesIn } from '../../../shared/mapping/layout/props.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { confirmLayout, dropConfirmedLayout, readConfirmedLayout } from '../../site/layout-store.js';
import type { SetAside } from '../../site/set-aside.js';
import type { SiteModel } from '../../site/site-model.js';
import { Turns } from '../../turns.js';
import { WorkThread } from '../../work-thread.js';
import type { Show } from '../show.js';
import type { Draft, LayoutWork } from './layout-worker.js';

const PREVIEW_EXPERIENCE = 'layout-preview';
const IDLE_THREAD_MS = 120_000;

/** The layout that an installer is mending, until they confirm it: the chosen game's props, or else the site's own. */
export class LayoutEditor {
  /** The chosen game, if it has props. */
  private game: (LaidProps & { name: string }) | null = null;
  private confirmed: SavedLayout | null = null;
  /** Changes that are not confirmed yet, by the name of the game that they are for. */
  private readonly edits = new Map<string | undefined, SavedLayout>();
  private draft: Draft | null = null;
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
      const { game, draft, confirmed, isProjected } = this;
      return {
        items: draft?.placed ?? [],
        seed: draft?.saved.seed ?? 0,
        isConfirmed: confirmed !== null && !this.edits.has(game?.name),
        hasConfirmed: confirmed !== null,
        isProjected,
        props: game && { experience: game.name, names: namesIn(game.items) },
      };
    });
  }

  /** Lays out new items, the game's props, or the present items again. */
  async propose(given: LayoutItem[] | 'props' | undefined, seed: number): Promise<void> {
    const items = given === 'props' ? this.requireGame().items : (given ?? this.requireDraft().saved.items);
    this.edits.set(this.game?.name, await this.redraft((work) => work.generate(items, seed)));
    if (this.isProjected) await this.project(true);
  }

  /** The projection follows only the end of a drag. */
  async move(index: number, point: Vec3, yaw: number | undefined, isDragging: boolean): Promise<void> {
    this.requireDraft();
    this.edits.set(this.game?.name, await this.redraft((work) => work.move(index, point, yaw)));
    if (this.isProjected && !isDragging) await this.project(true);
  }

  /** Drops the changes since the last confirmation. */
  async revert(): Promise<void> {
    this.edits.delete(this.game?.name);
    await this.refresh();
    if (this.isProjected) await this.project(this.draft !== null);
  }

  /** Stores the layout and restarts the game with it. */
  async confirm(despiteRed: boolean): Promise<void> {
    const draft = this.requireDraft();
    const red = draft.placed.filter(({ valid }) => !valid).length;
    if (red > 0 && !despiteRed)
      throw new RefusedError(
        `${red} of the items ${red === 1 ? 'is' : 'are'} not valid. Move the red boxes, or confirm with "despiteRed".`,
      );
    await confirmLayout(this.model.site, draft.saved, this.game?.name);
    this.confirmed = draft.saved;
    this.edits.delete(this.game?.name);
    await this.restartGame();
  }

  /** Lets the game lay its props out anew each time, as it did before any layout was confirmed. */
  async release(): Promise<void> {
    const [{ name, items }, { site }] = [this.requireGame(), this.model];
    if (isLayoutOf(items, await readConfirmedLayout(site, this.setAside))) await dropConfirmedLayout(site);
    await dropConfirmedLayout(site, name);
    await this.restartGame();
    await this.revert();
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

  private async restartGame(): Promise<void> {
    if (this.isProjected) await this.project(false);
    else if (['playing', 'paused'].includes(this.show.state)) await this.show.play();
  }

  private async refresh(): Promise<void> {
    const { model, show, setAside } = this;
    if (!model.room) throw new RefusedError('There is no room to lay out yet. Calibrate, or import a room, first.');
    await show.started;
    const { props } = await show.chosenMemory();
    const game = props && { ...props, name: show.chosenName };
    // "roomlight place --save" may have stored another since.
    const ofSite = await readConfirmedLayout(model.site, setAside);
    const own = game && (await readConfirmedLayout(model.site, setAside, game.name));
    [this.game, this.confirmed] = [game, own ?? (!game || isLayoutOf(game.items, ofSite) ? ofSite : null)];
    const saved = this.edits.get(game?.name) ?? this.confirmed ?? game?.layout;
    if (!saved) this.draft = null;
    else if (saved !== this.draft?.saved || this.worker?.revision !== model.revision)
      await this.redraft((work) => work.restore(saved));
  }

  private async redraft(job: (work: Remote<LayoutWork>) => Promise<Draft>): Promise<SavedLayout> {
    const { rig, revision } = this.model;
    this.worker ??= { thread: new WorkThread('server/show/layout/layout-worker.js'), revision: -1 };
    const { worker } = this;
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => void this.turns.take(() => this.close()), IDLE_THREAD_MS).unref();
    if (worker.revision !== revision) await worker.thread.run((work) => work.enter(this.model.requireRoom(), rig));
    worker.revision = revision;
    this.draft = await worker.thread.run(job);
    return this.draft.saved;
  }

  private requireGame(): LaidProps & { name: string } {
    if (!this.game) throw new RefusedError(`${this.show.chosenName} has no props, or has not been started yet.`);
    return this.game;
  }

  private requireDraft(): Draft {
    if (!this.draft) throw new RefusedError('There is no layout yet. Open a layout file first.');
    return this.draft;
  }
}
