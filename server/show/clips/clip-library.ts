import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import type { BodyMotion } from '../../../shared/motion/clip-json.js';
import { CLIP_EXTENSION, listClips, readMotion, writeMotion } from './clip-files.js';

/** What every file system takes as a name. */
const CLIP_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.,()'-]{0,59}$/u;

/** A site's named clips, one file each. */
export class ClipLibrary {
  constructor(private readonly folder: string) {}

  async list(): ReturnType<typeof listClips> {
    return existsSync(this.folder) ? listClips(this.folder) : { clips: [], problems: [] };
  }

  read(name: string): Promise<BodyMotion> {
    return readMotion(this.pathOf(name));
  }

  /** Throws unless a new clip can have this name. */
  checkNew(name: string): void {
    if (existsSync(this.pathOf(name)))
      throw new InputError(`There is already a clip named "${name}". Choose another name.`);
  }

  async add(name: string, motion: BodyMotion): Promise<void> {
    this.checkNew(name);
    await writeMotion(this.pathOf(name), motion);
  }

  remove(name: string): Promise<void> {
    return rm(this.pathOf(name), { force: true });
  }

  private pathOf(name: string): string {
    if (!CLIP_NAME.test(name))
      throw new InputError(
        "A clip's name begins with a letter or a digit, and has up to 60 of those, spaces and _ . , ( ) ' -",
      );
    return join(this.folder, `${name}${CLIP_EXTENSION}`);
  }
}
