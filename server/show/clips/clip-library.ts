import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import type { BodyMotion } from '../../../shared/motion/clip-json.js';
import { cannotWrite, moveInto } from '../../site/atomic.js';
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

  async rename(name: string, to: string): Promise<void> {
    const [from, path] = [name, to].map((each) => this.pathOf(each));
    const files = existsSync(this.folder) ? await readdir(this.folder) : [];
    if (!existsSync(from)) throw new InputError(`There is no clip named "${name}".`);
    if (name === to) return;
    // Some file systems take a name in another case for the same one.
    if (name.toLowerCase() !== to.toLowerCase() || files.includes(basename(path))) this.checkNew(to);
    await moveInto(from, path).catch((error: unknown) => Promise.reject(cannotWrite(path, error)));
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
