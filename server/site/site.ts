import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '../../shared/errors.js';
import type { Rig } from '../../shared/rig/rig.js';
import { rigSchema } from '../../shared/rig/schema.js';
import type { Room } from '../../shared/room/room.js';
import { currentFolder, replaceFolder, scratchPathBeside, writeFilesAtomically } from './atomic.js';
import { CaptureWriter } from './capture-folder.js';
import { ROOM_FORMAT } from './room-format.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

const RIG_FORMAT: StoredFormat<Rig> = { name: 'roomlight-rig', version: 1, schema: rigSchema };

/** The folder that holds one room's capture, rig and room model. */
export class Site {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  /** The capture that the rig was solved from. */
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
    return this.readIfPresent('rig.json', RIG_FORMAT);
  }

  readRoom(): Promise<Room | null> {
    return this.readIfPresent('room.json', ROOM_FORMAT);
  }

  async requireRig(): Promise<Rig> {
    return (await this.readRig()) ?? this.missing('rig');
  }

  async requireRoom(): Promise<Room> {
    return (await this.readRoom()) ?? this.missing('room');
  }

  async save({ rig, room }: { rig?: Rig; room?: Room }): Promise<void> {
    await writeFilesAtomically({
      ...(room && { [this.path('room.json')]: serialise(ROOM_FORMAT, room) }),
      ...(rig && { [this.path('rig.json')]: serialise(RIG_FORMAT, rig) }),
    });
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
    return existsSync(this.path(name)) ? readStored(this.path(name), format) : null;
  }

  private missing(what: string): never {
    throw new InputError(
      `${this.folder} has no ${what}. Calibrate, or run "roomlight solve CAPTURE --site DIR", first.`,
    );
  }
}
