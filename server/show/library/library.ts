import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { InputError, RefusedError } from '../../../shared/errors.js';
import { NO_CONTROLS } from '../../../shared/game/controls.js';
import { sum } from '../../../shared/math/statistics.js';
import type { InstalledExperience, InstalledVersion, Offer } from '../../../shared/protocol/library.js';
import { mediaKindOf } from '../../../shared/shows/media.js';
import { SHOW_FILE } from '../../../shared/shows/show-file.js';
import { cannotWrite, moveInto, removeFolder, scratchPathBeside, writeFilesAtomically } from '../../site/atomic.js';
import {
  addVersion,
  LIBRARY_FOLDER,
  readVersions,
  rewriteVersion,
  type StoredVersion,
  tidyLibrary,
} from '../../site/library-store.js';
import type { SetAside } from '../../site/set-aside.js';
import type { Site } from '../../site/site.js';
import { Turns } from '../../turns.js';
import { BUNDLE_FILE, serialiseBundle } from '../game/bundle-file.js';
import { picturePath, SUMMARIES } from '../game/catalogue.js';
import { buildExperience, builtInExperiences, isShow } from '../game/experience.js';
import { mediaOf, mediaPath, readShow, requireShowable, serialiseShow } from '../game/show-folder.js';
import { listPicture, PICTURE_FILE } from './picture.js';
import { type Trial, tryOut } from './trial.js';
import { checkName, PackageReader } from './unpack.js';

export interface InstallOptions {
  /** In place of the package's own. */
  name?: string;
  /** Where the game is to be tried out, and with what data. */
  trialOf(name: string): Promise<Omit<Trial, 'code'>>;
}

const factsOf = ({ number, installedAt, bytes }: StoredVersion): InstalledVersion => ({ number, installedAt, bytes });
const pictureAddress = (query: Record<string, string>): string =>
  `/api/experiences/picture?${new URLSearchParams(query)}`;

/** Leaves out where on the master an upload was unpacked, whether a message spells that in full or as the compiler does. */
function namingAsDesigner(message: string, folder: string): string {
  const spellings = [folder, relative('', folder).replaceAll(sep, '/')].sort((a, b) => b.length - a.length);
  return spellings.reduce((text, path) => text.replaceAll(path, () => basename(folder)), message);
}

/** The experiences that a site offers: those built in, and those installed, each with its previous version. */
export class Library {
  private readonly turns = new Turns();

  private constructor(
    private readonly site: Site,
    private versions: StoredVersion[],
  ) {}

  static async open(site: Site, setAside: SetAside): Promise<Library> {
    await tidyLibrary(site);
    return new Library(site, await readVersions(site, setAside));
  }

  get installed(): InstalledExperience[] {
    const names = [...new Set(this.versions.map(({ name }) => name))].sort((a, b) => a.localeCompare(b));
    return names.map((name) => {
      const [current, previous] = this.versionsOf(name);
      return { name, current: factsOf(current), previous: previous ? factsOf(previous) : null };
    });
  }

  /** The venue's own come first. */
  get offers(): Offer[] {
    const own = this.installed.map(({ name }): Offer => {
      const [{ declaration, folder }] = this.versionsOf(name);
      const { title, summary, language } = declaration;
      return { name, title, summary, language, picture: pictureAddress({ name, version: folder.slice(-8) }) };
    });
    const builtIn = Object.entries(SUMMARIES).filter(([name]) => !this.current(name));
    return [...own, ...builtIn.map(([name, summary]) => ({ name, summary, picture: pictureAddress({ name }) }))];
  }

  current(name: string): StoredVersion | undefined {
    return this.versionsOf(name)[0];
  }

  pictureOf(name: string): string | null {
    const version = this.current(name);
    if (version) return join(version.folder, PICTURE_FILE);
    return Object.hasOwn(SUMMARIES, name) ? picturePath(name) : null;
  }

  /** Staff, cues and the schedule may play only what is offered, and never a path. */
  isOffered(name: string): boolean {
    return this.current(name) !== undefined || Object.hasOwn(SUMMARIES, name);
  }

  requireOffered(name: string): void {
    if (this.isOffered(name)) return;
    const names = this.offers.map((offer) => offer.name).join(', ');
    throw new InputError(`There is no experience "${name.slice(0, 80)}" here. Choose from: ${names}.`);
  }

  /** Builds a package and tries it out. Only then does it take the place of the version before it. Returns its name. */
  async install(chunks: AsyncIterable<Uint8Array>, options: InstallOptions): Promise<string> {
    const reader = new PackageReader(chunks);
    const head = await reader.head();
    const name = checkName(options.name ?? head.name);
    if (builtInExperiences().includes(name) && !this.current(name))
      throw new InputError(`"${name}" is built in. Rename the folder, or give "roomlight install" another --name.`);
    const scratch = scratchPathBeside(this.site.path(`${LIBRARY_FOLDER}/upload`));
    const [source, prepared] = [join(scratch, 'source', name), join(scratch, 'prepared')];
    try {
      await mkdir(source, { recursive: true }).catch((error: unknown) => Promise.reject(cannotWrite(source, error)));
      await reader.unpack(head, source);
      const experience = { ...(await buildExperience(source)), name };
      const show = isShow(source) ? await readShow(source) : null;
      for (const media of show ? mediaOf(show) : [])
        if (mediaKindOf(media) !== 'shader') await requireShowable(mediaPath(source, media), media);
      // A show is kept as it is written, so that it can be edited and is played by each later release's player.
      const [file, contents] = show
        ? [SHOW_FILE, serialiseShow(show)]
        : [BUNDLE_FILE, serialiseBundle(experience, name)];
      await writeFilesAtomically({
        [join(prepared, file)]: contents,
        [join(prepared, PICTURE_FILE)]: await listPicture(source, name),
      });
      const declaration = await tryOut({ code: experience, ...(await options.trialOf(name)) });
      if (existsSync(join(source, 'assets'))) await moveInto(join(source, 'assets'), join(prepared, 'assets'));
      const bytes = contents.length + sum(head.files.map(({ path, size }) => (path.startsWith('assets/') ? size : 0)));
      await this.turns.take(() => this.add(prepared, { name, bytes, declaration }));
      return name;
    } catch (error) {
      if (error instanceof Error) error.message = namingAsDesigner(error.message, source);
      throw error;
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  /** Returns its name. */
  async addEmptyShow(wanted: string): Promise<string> {
    const name = checkName(wanted);
    await this.turns.take(async () => {
      if (this.current(name) || builtInExperiences().includes(name))
        throw new RefusedError(`There is an experience called "${name}" already. Choose another name.`);
      const prepared = scratchPathBeside(this.site.path(`${LIBRARY_FOLDER}/upload`));
      const show = serialiseShow({ scenes: [{ name: 'Scene 1', layers: [] }] });
      await writeFilesAtomically({ [join(prepared, SHOW_FILE)]: show });
      await writeFilesAtomically({ [join(prepared, PICTURE_FILE)]: await listPicture(prepared, name) });
      await this.add(prepared, { name, bytes: show.length, declaration: NO_CONTROLS });
    });
    return name;
  }

  /** For a show that has been edited in place. */
  noteEdit(name: string, edit: Partial<Pick<StoredVersion, 'declaration' | 'bytes'>>): Promise<void> {
    return this.turns.take(async () => {
      const [current] = this.requireInstalled(name);
      const edited = { ...current, ...edit };
      if (JSON.stringify(edited) !== JSON.stringify(current)) Object.assign(current, await rewriteVersion(edited));
    });
  }

  /** The two versions change places, so doing it again undoes it. */
  revert(name: string): Promise<void> {
    return this.turns.take(async () => {
      const [current, previous] = this.requireInstalled(name);
      if (!previous) throw new RefusedError(`${name} has no previous version.`);
      Object.assign(previous, await rewriteVersion({ ...previous, rank: current.rank + 1 }));
    });
  }

  remove(name: string): Promise<void> {
    return this.turns.take(() => this.drop(this.requireInstalled(name)));
  }

  requireInstalled(name: string): StoredVersion[] {
    const versions = this.versionsOf(name);
    if (versions.length > 0) return versions;
    const names = this.installed.map((each) => each.name).join(', ');
    throw new InputError(`"${name.slice(0, 80)}" is not installed. Installed: ${names || 'nothing'}.`);
  }

  private async add(prepared: string, what: Pick<StoredVersion, 'name' | 'bytes' | 'declaration'>): Promise<void> {
    const earlier = this.versionsOf(what.name);
    const number = Math.max(0, ...earlier.map((each) => each.number)) + 1;
    const facts = { number, rank: (earlier[0]?.rank ?? 0) + 1, installedAt: new Date().toISOString() };
    this.versions.push(await addVersion(this.site, prepared, { ...what, ...facts }));
    await this.drop(earlier.slice(1)).catch(() => {});
  }

  /** The one that plays comes first. */
  private versionsOf(name: string): StoredVersion[] {
    return this.versions.filter((each) => each.name === name.normalize()).sort((a, b) => b.rank - a.rank);
  }

  /** From the oldest, so that a kill in between never brings an old one back. */
  private async drop(versions: StoredVersion[]): Promise<void> {
    for (const version of versions.toReversed()) {
      if (existsSync(version.folder)) await removeFolder(version.folder);
      this.versions = this.versions.filter((each) => each !== version);
    }
  }
}
