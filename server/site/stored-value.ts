import { existsSync } from 'node:fs';
import { Turns } from '../turns.js';
import { writeFilesAtomically } from './atomic.js';
import type { SetAside } from './set-aside.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

export interface StoredFile<T> {
  path: string;
  format: StoredFormat<T>;
  /** What holds while there is no file. */
  empty: T;
  /** What it costs if the file is damaged. */
  loss: string;
  isSecret?: boolean;
}

/** Something that the installer sets, in a small file of its own. */
export class StoredValue<T extends object> {
  private readonly turns = new Turns();

  private constructor(
    private readonly file: StoredFile<T>,
    public now: T,
  ) {}

  /** Without `setAside`, a damaged file is an error. */
  static async open<T extends object>(file: StoredFile<T>, setAside?: SetAside): Promise<StoredValue<T>> {
    const { path, format, empty, loss } = file;
    const read = async (): Promise<T | null> => (existsSync(path) ? readStored(path, format) : null);
    return new StoredValue(file, (await (setAside?.unlessDamaged(path, loss, read) ?? read())) ?? empty);
  }

  /** One change at a time, each on top of the last, and in force only once it is saved. */
  change(edit: (now: T) => Partial<T>): Promise<void> {
    const { path, format, isSecret } = this.file;
    return this.turns.take(async () => {
      const next = { ...this.now, ...edit(this.now) };
      // A fader sends changes faster than a disk takes them, and those that have waited all say the same.
      if (JSON.stringify(next) === JSON.stringify(this.now) && existsSync(path)) return;
      await writeFilesAtomically({ [path]: serialise(format, next) }, { isSecret });
      this.now = next;
    });
  }
}
