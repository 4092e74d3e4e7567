import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { reportPage } from '../../calibration/quality/report-page.js';
import { InputError, RefusedError } from '../../shared/errors.js';
import type { SiteContents } from '../../shared/protocol/overview.js';
import { type CalibrationReport, type Problem, verdictOf } from '../../shared/rig/report.js';
import type { Rig } from '../../shared/rig/rig.js';
import { NO_MESH, type Room } from '../../shared/room/room.js';
import { installersTags, keepingTags } from '../../shared/room/tags.js';
import { Turns } from '../turns.js';
import { lockForEditing, requireNoMaster } from './lock.js';
import { Site, type SiteFiles } from './site.js';
import type { Spare } from './spare-format.js';
import { readSite, rollBackSite, type StoredSite, sortRig } from './stored-site.js';

export interface SiteChange extends Omit<SiteFiles, 'spare'> {
  /** It replaces the rig or the room as a whole, so what was there goes into the history. */
  isReplacement?: boolean;
}

/** A site's rig and room. The command line and the master change them only through this. */
export class SiteModel implements SiteContents {
  /** What has been measured. A rig that is only planned is not this, so no unit is expected or trusted for it. */
  rig: Rig | null = null;
  plannedRig: Rig | null = null;
  room: Room | null = null;
  revision = 0;
  private damage: StoredSite['damage'] = {};
  private spare: Spare | null = null;
  private readonly turns = new Turns();
  private readonly listeners = new Set<() => void>();

  private constructor(
    readonly site: Site,
    stored: StoredSite,
  ) {
    Object.assign(this, stored);
  }

  /** For the master, once it holds the site. */
  static async open(site: Site): Promise<SiteModel> {
    const lock = await lockForEditing(site.folder);
    try {
      const model = new SiteModel(site, await readSite(site));
      await model.renewSpare();
      return model;
    } finally {
      lock.release();
    }
  }

  /** For a command. It waits for other commands, and is refused while a master runs. */
  static async edit<T>(folder: string, work: (model: SiteModel) => Promise<T>): Promise<T> {
    const site = new Site(folder);
    const isNew = !existsSync(site.folder);
    const lock = await lockForEditing(site.folder);
    try {
      await requireNoMaster(site.folder);
      return await work(new SiteModel(site, await readSite(site)));
    } finally {
      lock.release();
      // Only an empty folder goes.
      if (isNew) await rmdir(site.folder).catch(() => {});
    }
  }

  get alerts(): Problem[] {
    const remedy = 'The console can also calibrate again, or go back to an earlier calibration.';
    return Object.values(this.damage).map((message) => ({
      code: 'site-damaged',
      severity: 'fail',
      devices: [],
      message,
      remedy,
    }));
  }

  /** Whichever of the two the site has. */
  get storedRig(): Rig | null {
    return this.rig ?? this.plannedRig;
  }

  /** What a new rig or room carries over. Of a damaged room, only the tags are left. */
  get remembered(): SiteContents {
    const { rig, room, damage, spare } = this;
    const bare = spare && { surfaces: [], mesh: NO_MESH, plan: { rooms: [], openings: [] }, tags: spare.tags };
    return { rig: damage.rig ? (spare?.rig ?? null) : rig, room: damage.room ? bare : room };
  }

  requireRoom(): Room {
    if (this.damage.room) throw new InputError(this.damage.room);
    return this.room ?? this.site.missing('room');
  }

  /** Null if the site has none. */
  soundRig(): Rig | null {
    if (this.damage.rig) throw new InputError(this.damage.rig);
    return this.rig;
  }

  subscribe(listener: () => void): void {
    this.listeners.add(listener);
  }

  /** One change at a time, each worked out from the result of the last, and in force only once it is saved. */
  commit(change: () => SiteChange): Promise<void> {
    return this.turns.take(async () => {
      const { isReplacement, ...files } = change();
      const { room = this.room } = files;
      const { rig, plannedRig } = files.rig === undefined ? this : sortRig(files.rig);
      const spare = spareOf({ ...this.remembered, ...files, ...(files.rig !== undefined && { rig }) });
      const replacesDamage = (files.rig && this.damage.rig) || (files.room && this.damage.room);
      if (isReplacement || replacesDamage) await this.site.saveCalibration({ ...files, spare });
      else await this.site.save({ ...(await this.withoutDoubtOfUp(rig)), ...files, spare });
      if (files.rig) delete this.damage.rig;
      if (files.room) delete this.damage.room;
      Object.assign(this, { rig, plannedRig, room, spare });
      this.announce();
    });
  }

  /** A room from a file or a sample. The rig and the tags stay, but a plan was for the room that goes. */
  importRoom(room: Room): Promise<void> {
    return this.commit(() => ({
      room: { ...keepingTags(room, this.remembered.room), isUnscanned: true },
      ...(this.plannedRig && { rig: null }),
      isReplacement: true,
    }));
  }

  /** Refuses if a plan would take the place of something measured. */
  requireNoRig(): void {
    if (this.rig || this.damage.rig)
      throw new RefusedError(
        'This site has a calibrated rig, and a plan never replaces one. To keep a plan, export the room and import it into a new site.',
      );
  }

  savePlan(rig: Rig): Promise<void> {
    return this.commit(() => {
      this.requireNoRig();
      return { rig, isReplacement: true };
    });
  }

  /** A rig from a file, in that file's own world. The room stays. */
  importRig(rig: Rig): Promise<void> {
    return this.commit(() => ({
      rig,
      ...(this.room && { room: { ...this.room, isUnscanned: true } }),
      isReplacement: true,
    }));
  }

  /** `run` lets the master have the files read on another thread. */
  rollBack(steps: number, run = rollBackSite): Promise<void> {
    return this.turns.take(async () => {
      Object.assign(this, await run(this.site.folder, steps, this.remembered.room));
      await this.renewSpare();
      this.announce();
    });
  }

  /** An earlier release left none, and a full disk must not keep a room from playing. */
  private async renewSpare(): Promise<void> {
    const spare = spareOf(this.remembered);
    if (!(this.rig || this.room) || JSON.stringify(spare) === JSON.stringify(this.spare)) return;
    this.spare = spare;
    await this.site.save({ spare }).catch(() => {});
  }

  /** The report, once the installer has settled which way is up. */
  private async withoutDoubtOfUp(rig: Rig | null): Promise<SiteFiles> {
    const doubtful =
      this.rig?.up === 'doubtful' && rig?.up === 'given' && (await this.site.readReport().catch(() => null));
    if (!doubtful) return {};
    const problems = doubtful.problems.filter(({ code }) => code !== 'up-uncertain');
    return reportFiles({ ...doubtful, problems, verdict: verdictOf(problems) }, rig);
  }

  private announce(): void {
    this.revision++;
    for (const listener of this.listeners) listener();
  }
}

export function reportFiles(
  report: CalibrationReport,
  { sensors }: { sensors: { name: string }[] },
): { report: CalibrationReport; reportPage: string } {
  return {
    report,
    reportPage: reportPage(
      report,
      sensors.map(({ name }) => name),
    ),
  };
}

function spareOf({ rig = null, room = null }: Partial<SiteContents>): Spare {
  return { rig, tags: installersTags(room), isUnscanned: room?.isUnscanned };
}
