import { randomUUID } from 'node:crypto';
import type { Output } from '../../../shared/protocol/messages.js';
import { JUDGED_STEPS, type JudgedStep, type Overview } from '../../../shared/protocol/overview.js';
import type { AimReport } from '../../../shared/rig/aim.js';
import { type Aim, checkAim } from '../../jobs/aiming/check-aim.js';
import { packageVersion } from '../../package-paths.js';
import type { ShowState } from '../../show/show.js';
import type { SettingsStore } from '../../site/settings.js';
import type { Access } from '../access/access.js';
import { canShow, type Master } from '../master-parts.js';
import { PlanTable } from './plan-table.js';
import { RoomEdits } from './room-edits.js';
import { UnitTools } from './unit-tools.js';

const GAME_STATES: Record<ShowState, Overview['game']['state']> = {
  stopped: 'stopped',
  failed: 'stopped',
  paused: 'paused',
  starting: 'playing',
  playing: 'playing',
  interrupted: 'playing',
};

/** A word that changes whenever one of the things it is shown does. */
class Revision {
  private seen: unknown[] = [];
  private word = '';

  of(...things: unknown[]): string {
    if (things.some((thing, i) => thing !== this.seen[i])) [this.seen, this.word] = [things, randomUUID()];
    return this.word;
  }
}

/** All that the consoles of one master share. They keep no state of their own, and so always agree. */
export class Desk {
  readonly units: UnitTools;
  readonly edits: RoomEdits;
  readonly plan: PlanTable;
  aim: Aim | null = null;
  private changes = 0;
  private readonly revision = new Revision();
  private readonly modelRevision = new Revision();

  constructor(
    readonly master: Master,
    readonly access: Access,
    readonly settings: SettingsStore,
  ) {
    this.units = new UnitTools(master, access, settings);
    this.plan = new PlanTable(master);
    this.edits = new RoomEdits(master);
    master.feed.apply({ type: 'output', output: settings.now.output });
  }

  get overview(): Overview {
    const { master } = this;
    const { show, runner } = master;
    const { room, rig } = master.model;
    const { mode, error, alerts, progress, schedule, projectors } = master.status;
    const kind = !runner.current || runner.current.kind === 'identify' ? 'scan' : runner.current.kind;
    return {
      version: packageVersion(),
      revision: this.revision.of(
        this.changes,
        room,
        rig,
        master.jobs.failure,
        master.selfCheck.last,
        this.aim,
        master.clips.note,
      ),
      modelRevision: room || rig ? this.modelRevision.of(room, rig) : null,
      hasRig: rig !== null && rig.projectors.length > 0,
      hasRoom: room !== null,
      mode,
      error,
      alerts,
      job: progress && { ...progress, kind },
      units: this.units.overview,
      game: {
        experience: show.chosenName,
        title: master.library.current(show.chosenName)?.declaration.title,
        state: GAME_STATES[room && show.isWanted ? show.state : 'stopped'],
        tool: show.tool?.experience.name ?? null,
      },
      canShow: canShow(master),
      recovery: runner.failure.recovery,
      clips: master.clips.overview,
      output: master.feed.output,
      schedule,
      projectors,
      stepsDone: this.settings.now.stepsDone,
      undo: this.edits.last,
    };
  }

  /** Has every console look again. */
  noteChange(): void {
    this.changes++;
  }

  /** A calibration overrules doubts about the aim, and a whole one wants checking anew. */
  async noteCalibration(isWhole: boolean): Promise<void> {
    if (this.aim?.report.verdict !== 'pass') this.aim = null;
    if (isWhole && this.settings.now.stepsDone.includes('check')) await this.markStep('check', false).catch(() => {});
  }

  markStep(step: JudgedStep, isDone: boolean): Promise<void> {
    return this.settings.change(({ stepsDone }) => ({
      stepsDone: JUDGED_STEPS.filter((each) => (each === step ? isDone : stepsDone.includes(each))),
    }));
  }

  checkAim(): Promise<AimReport> {
    return this.master.runner.run('aim', async (context) => {
      this.aim = await checkAim(context);
      return this.aim.report;
    });
  }

  /** The room obeys first, because a blackout must not wait for a disk. */
  async setOutput(change: Partial<Output>): Promise<void> {
    const { feed } = this.master;
    feed.apply({ type: 'output', output: { ...feed.output, ...change } });
    await this.settings.change(() => ({ output: feed.output }));
  }
}
