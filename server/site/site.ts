import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isLensUncertain } from '../../calibration/quality/judge.js';
import { InputError, messageOf, RefusedError } from '../../shared/errors.js';
import type { Lens } from '../../shared/geometry/lens.js';
import type { CalibrationReport } from '../../shared/rig/report.js';
import type { Rig } from '../../shared/rig/rig.js';
import { rigSchema } from '../../shared/rig/schema.js';
import type { Room } from '../../shared/room/room.js';
import { keepingTags } from '../../shared/room/tags.js';
import { shareAWorld } from '../reconstruction/carry-over.js';
import { commitFiles, currentFolder, finishCommit, replaceFolder, scratchPathBeside, sweepScratch } from './atomic.js';
import { CaptureWriter } from './capture-folder.js';
import { History } from './history.js';
import { REPORT_FORMAT } from './report-format.js';
import { ROOM_FORMAT } from './room-format.js';
import { SPARE_FORMAT, type Spare } from './spare-format.js';
import { NewerFormatError, readStored, type StoredFormat, serialise } from './versioned-json.js';

const RIG_FORMAT: StoredFormat<Rig> = { name: 'roomlight-rig', version: 1, schema: rigSchema };

export interface SiteFiles {
  /** Null removes it. */
  rig?: Rig | null;
  room?: Room;
  report?: CalibrationReport;
  reportPage?: string;
  spare?: Spare;
}

const contentsOf = ({
  rig,
  room,
  report,
  reportPage,
  spare,
}: SiteFiles): Record<string, string | Uint8Array | null> => ({
  ...(spare && { 'spare.json': serialise(SPARE_FORMAT, spare) }),
  ...(report && { 'report.json': serialise(REPORT_FORMAT, report) }),
  ...(reportPage && { 'report.html': reportPage }),
  ...(room && { 'room.json': serialise(ROOM_FORMAT, room) }),
  ...(rig !== undefined && { 'rig.json': rig && serialise(RIG_FORMAT, rig) }),
});

/** The folder that holds one room's capture, rig and room model. */
export class Site {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  /** The capture that was solved last. */
  get captureFolder(): string {
    return currentFolder(this.path('capture'));
  }

  /** The newest capture until it is solved, and afterwards if it failed. */
  get unsolvedCaptureFolder(): string {
    return currentFolder(this.path('capture-unsolved'));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  readRig(): Promise<Rig | null> {
    return this.readIfPresent('rig.json', RIG_FORMAT).catch((error: unknown) => this.withRecovery(error));
  }

  readRoom(): Promise<Room | null> {
    return this.readIfPresent('room.json', ROOM_FORMAT).catch((error: unknown) => this.withRecovery(error));
  }

  /** Null if there is none, or it is damaged too. */
  readSpare(): Promise<Spare | null> {
    return this.readIfPresent('spare.json', SPARE_FORMAT).catch(() => null);
  }

  /** The report of the present rig. An imported rig has none. */
  readReport(): Promise<CalibrationReport | null> {
    return this.readIfPresent('report.json', REPORT_FORMAT);
  }

  async requireRig(): Promise<Rig> {
    return (await this.readRig()) ?? this.missing('rig');
  }

  async requireRoom(): Promise<Room> {
    return (await this.readRoom()) ?? this.missing('room');
  }

  /** All that is given is saved, or none of it. */
  save(files: SiteFiles): Promise<void> {
    return commitFiles(this.folder, contentsOf(files));
  }

  /** Saves a new rig or a new room, and keeps what was there. A report goes with the rig that it was for. */
  saveCalibration(files: SiteFiles): Promise<void> {
    const isReal = async (entry: string): Promise<boolean> =>
      existsSync(join(entry, 'report.json')) && !(await new Site(entry).readSpare())?.isUnscanned;
    const stale = files.rig && { 'report.json': null, 'report.html': null };
    return new History(this.folder).replace({ ...stale, ...contentsOf(files) }, isReal);
  }

  /** Clears away what killed processes left. For the master, once it holds the site. */
  async tidy(): Promise<void> {
    for (const folder of ['', 'earlier', 'clips', 'secrets', 'kept', 'kept/from-staff'])
      await sweepScratch(this.path(folder));
  }

  /** Goes back to the calibration of `steps` ago. What is `present` is kept, so one step back undoes this. */
  async rollBack(steps: number, present: Room | null): Promise<void> {
    const history = new History(this.folder);
    const entry = history.entries[steps - 1];
    if (!entry)
      throw new RefusedError(
        `${this.folder} has ${history.entries.length} earlier calibrations, so it cannot go back ${steps}.`,
      );
    const earlier = new Site(entry);
    const [room] = await Promise.all([earlier.readRoom(), earlier.readRig()]);
    // What was made safe since then stays safe, unless the tags' coordinates would mean another place.
    const keepsTags = room && present && (present.surfaces.length === 0 || shareAWorld(room, present));
    await history.restore(entry, keepsTags ? contentsOf({ room: keepingTags(room, present) }) : {});
  }

  /** The newest lens of every projector that this site has solved well and still remembers. */
  async knownLenses(): Promise<Map<string, Lens>> {
    const oldestFirst = [...new History(this.folder).entries.reverse(), this.folder];
    const rigs = await Promise.all(oldestFirst.map((folder) => new Site(folder).readRig().catch(() => null)));
    const trusted = rigs
      .flatMap((rig) => rig?.projectors ?? [])
      .filter(({ focalSigmaPercent = 0 }) => !isLensUncertain(focalSigmaPercent));
    return new Map(trusted.map(({ name, lens }) => [name, lens]));
  }

  /** Lets `fill` write a capture, which becomes the unsolved one only if `fill` succeeds. */
  async recordCapture<T>(fill: (writer: CaptureWriter) => Promise<T>): Promise<T> {
    const writer = new CaptureWriter(scratchPathBeside(this.path('capture')));
    try {
      const result = await fill(writer);
      await replaceFolder(this.path('capture-unsolved'), writer.folder);
      return result;
    } finally {
      await rm(writer.folder, { recursive: true, force: true }).catch(() => {});
    }
  }

  /** Marks the unsolved capture as the one behind the rig. */
  acceptCapture(): Promise<void> {
    return replaceFolder(this.path('capture'), this.unsolvedCaptureFolder);
  }

  private async readIfPresent<T>(name: string, format: StoredFormat<T>): Promise<T | null> {
    await finishCommit(this.folder);
    return existsSync(this.path(name)) ? readStored(this.path(name), format) : null;
  }

  private withRecovery(error: unknown): never {
    if (error instanceof NewerFormatError) throw error;
    const site = `--site "${this.folder}"`;
    const commands = [
      ...(existsSync(this.captureFolder) ? [`roomlight solve "${this.captureFolder}" ${site}`] : []),
      ...(new History(this.folder).entries.length > 0 ? [`roomlight rollback ${site}`] : []),
    ];
    const advice = commands.join(', or ') || `roomlight import FILE ${site}, or calibrate again`;
    throw new InputError(
      `${messageOf(error).replace(/\.?$/, '.')} To recover it with its tags, stop any master and run: ${advice}`,
    );
  }

  missing(what: string): never {
    throw new InputError(
      `${this.folder} has no ${what}. Calibrate, or run "roomlight solve CAPTURE --site DIR", first.`,
    );
  }
}
