import { randomUUID } from 'node:crypto';
import { rm, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { InputError, RefusedError } from '../../shared/errors.js';
import { checkedChanges, declared, defaultOf, type Kept } from '../../shared/game/controls.js';
import { type ControlsReport, endingsFor } from '../../shared/protocol/library.js';
import { mediaKindOf } from '../../shared/shows/media.js';
import { moveInto, scratchPathBeside } from '../site/atomic.js';
import { KEPT_FOLDER } from '../site/kept-store.js';
import { receiveFile, requireSpace } from '../site/receive-file.js';
import type { Site } from '../site/site.js';
import { Turns } from '../turns.js';
import type { GameMemory } from './game/game-memory.js';
import { requireShowable } from './game/show-folder.js';
import type { Memories } from './memories.js';
import type { Show } from './show.js';

/** A view finds the files that staff have uploaded in this folder of its assets. */
export const STAFF_FILES = 'from-staff';

export interface ControlRequest {
  settings?: Record<string, unknown>;
  action?: string;
}

/** The chosen game's settings and actions, for the staff page, the console and cues. */
export class Controls {
  private readonly turns = new Turns();

  constructor(
    private readonly show: Show,
    private readonly memories: Memories,
    private readonly site: Site,
  ) {}

  get staffFolder(): string {
    return this.site.path(`${KEPT_FOLDER}/${STAFF_FILES}`);
  }

  async report(): Promise<ControlsReport> {
    const { report } = await this.show.chosenMemory();
    return { experience: this.show.chosenName, ...report };
  }

  /** Settings can be changed while the game is stopped. Settles when the game has taken it all and it is on the disk. */
  change({ settings: asked = {}, action }: ControlRequest): Promise<void> {
    return this.turns.take(async () => {
      await this.show.started;
      const memory = await this.show.chosenMemory();
      const { declaration, kept } = memory;
      const settings = checkedChanges(declaration.settings, asked);
      for (const [name, value] of Object.entries(settings)) {
        const setting = declaration.settings[name];
        if (setting.type === 'file' && value !== '' && value !== defaultOf(setting)) await this.requireFile(`${value}`);
      }
      if (action !== undefined) {
        declared(declaration.actions, 'action', action);
        if (this.show.tool || !['playing', 'paused'].includes(this.show.state))
          throw new RefusedError(
            `${this.show.chosenName} is not running, so "${action}" cannot be done. Start it first.`,
          );
      }
      memory.keep({ settings: { ...memory.kept.settings, ...settings } });
      const wasTaken = await this.show.game.control(memory, { settings, action });
      await this.memories.flush();
      await this.dropUnusedFiles(kept, memory);
      if (action !== undefined && !wasTaken)
        throw new RefusedError(this.show.failures.reason ?? `The game stopped before it could do "${action}".`);
    });
  }

  /** Stores an upload with the site, and makes it the value of a file setting. */
  async upload(name: string, fileName: string, size: number, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    const setting = declared((await this.report()).declaration.settings, 'setting', name);
    if (setting.type !== 'file') throw new InputError(`"${name}" does not take a file.`);
    const endings = endingsFor(setting);
    const ending = extname(fileName).slice(1).toLowerCase();
    if (!endings.includes(ending)) throw new InputError(`${fileName} must be one of: ${endings.join(', ')}.`);
    await requireSpace(this.site.folder, size);
    const stem = basename(fileName, extname(fileName)).replace(/[^\p{L}\p{N} -]+/gu, '_');
    const stored = `${randomUUID().slice(0, 8)}-${[...stem].slice(0, 40).join('')}.${ending}`;
    const path = join(this.staffFolder, stored);
    const scratch = scratchPathBeside(path);
    try {
      await receiveFile(scratch, chunks, true);
      if (mediaKindOf(fileName) === 'video') await requireShowable(scratch, fileName);
      await moveInto(scratch, path);
      await this.change({ settings: { [name]: `${STAFF_FILES}/${stored}` } });
    } catch (error) {
      for (const each of [scratch, path]) await rm(each, { force: true });
      throw error;
    }
  }

  /** Puts an experience's settings and saved data back to their defaults. */
  forget(name: string): Promise<void> {
    return this.turns.take(async () => {
      const memory = await this.memories.of(name);
      const { kept } = memory;
      await this.show.whileAway(name, () => memory.keep({ settings: {}, saved: {} }));
      await this.memories.flush();
      await this.dropUnusedFiles(kept, memory);
    });
  }

  private async requireFile(value: string): Promise<void> {
    const [first, ...rest] = value.split('/');
    const assets = join(this.show.chosenFolder ?? '', 'assets');
    const path = first === STAFF_FILES ? join(this.staffFolder, ...rest) : join(assets, value);
    const isPlain = !/(^|\/)\.|[\\\0]/.test(value);
    if (!isPlain || !(await stat(path).catch(() => null))?.isFile())
      throw new InputError(`"${value}" is neither one of the game’s assets nor a file that was uploaded.`);
  }

  private async dropUnusedFiles(before: Kept, { kept }: GameMemory): Promise<void> {
    if (this.memories.alerts.length > 0) return;
    for (const value of Object.values(before.settings)) {
      const file = `${value}`.match(new RegExp(`^${STAFF_FILES}/([\\da-f]{8}-[^/\\\\\\0]+)$`))?.[1];
      if (file && !Object.values(kept.settings).includes(value))
        await rm(join(this.staffFolder, file), { force: true }).catch(() => {});
    }
  }
}
