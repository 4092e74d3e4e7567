import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { InputError, RefusedError } from '../../../shared/errors.js';
import { defaultOf } from '../../../shared/game/controls.js';
import { sum } from '../../../shared/math/statistics.js';
import type { EditedShow } from '../../../shared/protocol/library.js';
import { BUILT_IN_MEDIA, endingOf, MEDIA_ENDINGS, mediaKindOf } from '../../../shared/shows/media.js';
import { SHOW_FILE, type ShowFile } from '../../../shared/shows/show-file.js';
import { moveInto, scratchPathBeside, writeFilesAtomically } from '../../site/atomic.js';
import { receiveFile, requireSpace } from '../../site/receive-file.js';
import { Turns } from '../../turns.js';
import type { Controls } from '../controls.js';
import { buildShow } from '../game/experience.js';
import {
  BUILT_IN_SHADERS,
  hasShow,
  mediaOf,
  readShow,
  requireShowable,
  serialiseShow,
  shaderInputsOf,
} from '../game/show-folder.js';
import type { Show } from '../show.js';
import type { Library } from './library.js';
import { assetsIn } from './pack.js';

/** A shader's vertex stage is no layer of its own. */
const UPLOADED_ENDINGS = [...Object.values(MEDIA_ENDINGS).flat(), 'vs'];

/** Changes the library's shows in place, and on the wall while they play. */
export class ShowEditor {
  private readonly turns = new Turns();

  constructor(
    private readonly library: Library,
    private readonly show: Show,
    private readonly controls: Controls,
  ) {}

  get names(): string[] {
    return this.library.installed
      .map(({ name }) => name)
      .filter((name) => hasShow(this.library.current(name)?.folder ?? ''));
  }

  folderOf(name: string): string {
    const folder = this.library.current(name)?.folder;
    if (folder && hasShow(folder)) return folder;
    throw new InputError(`There is no show "${name.slice(0, 80)}". The shows are: ${this.names.join(', ') || 'none'}.`);
  }

  async read(name: string): Promise<EditedShow> {
    const folder = this.folderOf(name);
    const own = (await assetsIn(folder)).map((path) => path.slice('assets/'.length));
    const files = [...own, ...readdirSync(BUILT_IN_SHADERS).map((file) => BUILT_IN_MEDIA + file)];
    return { name, show: await readShow(folder), files, shaders: await shaderInputsOf(folder, files) };
  }

  /** With a `scene`, the show is played if it is not on already, and stays at that scene for a while. */
  save(name: string, edited: ShowFile, scene?: number): Promise<void> {
    return this.turns.take(async () => {
      const { show, library } = this;
      const folder = this.folderOf(name);
      if (scene !== undefined && !edited.scenes[scene]) throw new InputError(`The show has no scene number ${scene}.`);
      const before = await readShow(folder).then(mediaOf, () => []);
      await writeFilesAtomically({ [join(folder, SHOW_FILE)]: serialiseShow(edited) });
      await show.started;
      if (!show.isPlaying(name)) {
        if (scene === undefined) return show.renew(name);
        await show.play(name);
      }
      const memory = await show.chosenMemory();
      const defaults = new Map(
        Object.entries(memory.declaration.settings).map(([key, each]) => [key, defaultOf(each)]),
      );
      const cue = scene === undefined ? undefined : { id: randomUUID(), scene };
      // What went wrong with a file is forgotten only when the pages load the view again.
      const isViewKept = before.every((media) => mediaOf(edited).includes(media));
      await show.revise(await buildShow(folder, cue), isViewKept);
      await library.noteEdit(name, { declaration: memory.declaration });
      // What has just been set here must show, even where staff had set something else.
      const overruled = Object.entries(memory.declaration.settings)
        .filter(([key, each]) => Object.hasOwn(memory.kept.settings, key) && defaults.get(key) !== defaultOf(each))
        .map(([key, each]) => [key, defaultOf(each)]);
      if (overruled.length > 0) await this.controls.change({ settings: Object.fromEntries(overruled) });
    });
  }

  /** Stores a file among a show's assets, under a name that no other has. Returns that name. */
  async addFile(name: string, fileName: string, size: number, chunks: AsyncIterable<Uint8Array>): Promise<string> {
    const folder = this.folderOf(name);
    const ending = endingOf(fileName);
    if (!mediaKindOf(fileName) && !UPLOADED_ENDINGS.includes(ending))
      throw new InputError(`${fileName} must be one of: ${UPLOADED_ENDINGS.join(', ')}.`);
    await requireSpace(folder, size);
    const scratch = scratchPathBeside(folder);
    try {
      await receiveFile(scratch, chunks, true);
      await requireShowable(scratch, fileName);
      const plain = basename(fileName, extname(fileName)).replace(/[\\/:*?"<>|\p{Cc}]+|^\./gu, '_');
      const stem = [...plain.normalize()].slice(0, 50).join('');
      return await this.turns.take(async () => {
        let file = `${stem}.${ending}`;
        for (let count = 2; existsSync(join(folder, 'assets', file)); count++) file = `${stem}-${count}.${ending}`;
        await mkdir(join(folder, 'assets'), { recursive: true });
        await moveInto(scratch, join(folder, 'assets', file));
        await this.measure(name);
        return file;
      });
    } finally {
      await rm(scratch, { force: true });
    }
  }

  removeFile(name: string, file: string): Promise<void> {
    return this.turns.take(async () => {
      const { show, files } = await this.read(name);
      if (!files.includes(file)) throw new InputError(`${name} has no file "${file.slice(0, 80)}".`);
      const isIn = ({ layers }: ShowFile['scenes'][number]): boolean =>
        layers.some(({ media, inputs = {} }) => [media, ...Object.values(inputs)].includes(file));
      const user = show.scenes.find(isIn);
      if (user) throw new RefusedError(`The scene "${user.name}" shows ${file}. Take it out there first.`);
      await rm(join(this.folderOf(name), 'assets', file), { force: true });
      await this.measure(name);
    });
  }

  private async measure(name: string): Promise<void> {
    const folder = this.folderOf(name);
    const files = await Promise.all([SHOW_FILE, ...(await assetsIn(folder))].map((path) => stat(join(folder, path))));
    await this.library.noteEdit(name, { bytes: sum(files.map(({ size }) => size)) });
  }
}
