import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import { InputError, messageOf, RefusedError } from '../../shared/errors.js';
import type { Venue } from '../../shared/mapping/game-room.js';
import type { SavedLayout } from '../../shared/mapping/layout/layout.js';
import type { Feed } from '../../shared/protocol/feed.js';
import { ArrangementStore } from '../site/arrangement-store.js';
import { readChosenExperience, saveChosenExperience } from '../site/chosen-experience.js';
import { readConfirmedLayout } from '../site/layout-store.js';
import type { SetAside } from '../site/set-aside.js';
import type { SiteModel } from '../site/site-model.js';
import type { Tracking } from '../tracking/tracking.js';
import { Failures } from './failures.js';
import { DEFAULT_EXPERIENCE } from './game/catalogue.js';
import { buildExperience, builtInExperiences, type Experience } from './game/experience.js';
import { GameMemory } from './game/game-memory.js';
import { RunningGame } from './game/running-game.js';
import { describeGameFault } from './game/source-places.js';
import type { Library } from './library/library.js';
import type { Memories } from './memories.js';

export type ShowState = 'stopped' | 'starting' | 'playing' | 'paused' | 'interrupted' | 'failed';

export interface ShowOptions {
  feed: Feed;
  model: SiteModel;
  tracking: Tracking;
  library: Library;
  memories: Memories;
  setAside: SetAside;
  seed: number;
  clock: Pick<Clock, 'now'>;
  log: Logger;
}

/** What plays in the room. It keeps the chosen game running, and follows the site's changes. */
export class Show {
  readonly game: RunningGame;
  readonly failures: Failures;
  /** One of the installer's tools, in place of the game. No game sees its unconfirmed layout. */
  tool: { experience: Experience; layout?: SavedLayout } | null = null;
  /** False from a `stop` until the next `play`, even while a tool is on show. */
  isWanted = true;
  /** Settles when the start that is under way has succeeded or failed. */
  started: Promise<void> = Promise.resolve();
  /** Null until the site's choice has been read. It has no build while that fails. */
  private chosen: { nameOrPath: string; build: Experience | null } | null = null;
  private phase: Exclude<ShowState, 'paused'> = 'stopped';
  /** Counts all that stops or starts a game. The newest has the last word. */
  private turn = 0;
  private starts = 0;
  private readonly arrangements: ArrangementStore;

  constructor(private readonly options: ShowOptions) {
    const { feed, model, tracking, setAside, clock } = options;
    this.failures = new Failures(clock);
    this.arrangements = new ArrangementStore(model.site, setAside);
    this.game = new RunningGame(feed, {
      onFault: (fault) => this.fail(`${this.experience?.name} stopped: ${describeGameFault(fault)}`),
      onArranged: (arrangement) => this.arrangements.save(arrangement),
    });
    tracking.subscribe((input, time) => this.game.input(input, time));
    model.subscribe(() => {
      if (this.phase === 'interrupted' || (model.room && this.game.follow(model.room, model.rig))) return;
      void this.restart(this.game.isPaused);
    });
  }

  get state(): ShowState {
    return this.phase === 'playing' && this.game.isPaused ? 'paused' : this.phase;
  }

  /** Whether there is something to show, even if it cannot play just now. */
  get isInUse(): boolean {
    return this.isWanted || this.tool !== null;
  }

  /** The tool on show, or else the chosen game. */
  get experience(): Experience | null {
    return this.tool?.experience ?? this.chosen?.build ?? null;
  }

  /** Of the game to play, even while it is stopped, broken or gives way to a tool. */
  get chosenName(): string {
    return this.chosen?.build?.name ?? basename(this.chosen?.nameOrPath ?? '');
  }

  get chosenFolder(): string | undefined {
    return this.chosen?.build?.folder ?? this.options.library.current(this.chosenName)?.folder;
  }

  /** The chosen game's controls and saved data. An installed game's controls are known before it has run. */
  async chosenMemory(): Promise<GameMemory> {
    if (!this.chosen) return new GameMemory();
    const { nameOrPath, build } = this.chosen;
    const memory = await this.options.memories.of(this.chosenName);
    const installed = !build && this.options.library.current(nameOrPath);
    if (installed) memory.declaration = installed.declaration;
    return memory;
  }

  /** All that a game may know of the site. Null while there is no room. */
  async venue(): Promise<Venue | null> {
    const { model, setAside } = this.options;
    const layout = this.tool?.layout ?? (await readConfirmedLayout(model.site, setAside));
    const propLayout = await readConfirmedLayout(model.site, setAside, this.chosenName);
    const arrangements = await this.arrangements.read();
    return model.room && { room: model.room, rig: model.rig, layout, propLayout, arrangements };
  }

  /** Starts what is named, which must build. Without a name it resumes the site's choice, and stays dark if it cannot. */
  async open(nameOrPath?: string, isWanted = true): Promise<void> {
    if (nameOrPath !== undefined) await this.choose(nameOrPath);
    else if (!isWanted) await this.readChoice().catch(() => {});
    this.isWanted = isWanted;
    await this.restart();
  }

  /** Plays a game, or the chosen one afresh. A game that is named is kept with the site. */
  async play(nameOrPath?: string): Promise<void> {
    const given = nameOrPath ?? this.chosen?.nameOrPath ?? DEFAULT_EXPERIENCE;
    await this.choose(given, () => this.requireStage());
    [this.tool, this.isWanted] = [null, true];
    await this.switchOver();
    if (nameOrPath !== undefined) await this.saveChoice();
  }

  /** Takes up another version of an installed experience, if that is the chosen one. */
  async renew(name: string): Promise<void> {
    if (this.chosen?.nameOrPath !== name) return;
    this.chosen = { nameOrPath: name, build: null };
    this.failures.clear();
    if (this.phase !== 'interrupted' && !this.tool) await this.restart();
  }

  isPlaying(name: string): boolean {
    return this.phase === 'playing' && !this.tool && this.chosen?.nameOrPath === name;
  }

  /** Swaps another build into the game that plays, which keeps its state and its time. */
  async revise(revised: Experience, isViewKept: boolean): Promise<void> {
    const { chosen } = this;
    if (!chosen?.build || chosen.build.folder !== revised.folder) return;
    const { name, path } = chosen.build;
    chosen.build = { ...revised, name, ...(isViewKept && { path }) };
    if (this.isPlaying(chosen.nameOrPath)) await this.game.reload(chosen.build);
  }

  /** Stops an installed experience that is about to be removed, and leaves the default as the choice. */
  async unchoose(name: string): Promise<void> {
    if (this.chosen?.nameOrPath !== name) return;
    this.isWanted = false;
    this.chosen.nameOrPath = DEFAULT_EXPERIENCE;
    await this.renew(DEFAULT_EXPERIENCE);
    await this.saveChoice();
  }

  /** Does something while a game is not running, and starts it again if it was. */
  async whileAway(name: string, work: () => void): Promise<void> {
    const isRunning = this.chosenName === name && !this.tool && ['starting', 'playing'].includes(this.phase);
    if (isRunning) void this.halt('stopped');
    work();
    if (isRunning) await this.restart();
  }

  /** Null brings back what was there. */
  async showTool(name: string | null, layout?: SavedLayout): Promise<void> {
    if (name === null && !this.tool) return;
    const tool = name === null ? null : { experience: await buildExperience(name), layout };
    this.requireStage();
    this.tool = tool;
    await this.switchOver();
  }

  /** Leaves the projectors dark until the next `play`. */
  async stop(): Promise<void> {
    this.requireStage();
    [this.tool, this.isWanted] = [null, false];
    await this.switchOver();
  }

  setPaused(isPaused: boolean): void {
    if (this.phase !== 'playing' && this.phase !== 'starting') throw new RefusedError('No game is running.');
    this.game.setPaused(isPaused);
  }

  /** Stops the game while other work has the projectors, and brings back whatever there is to play afterwards. */
  async interruptedBy<T>(work: () => Promise<T>): Promise<T> {
    const { isPaused } = this.game;
    try {
      await this.halt('interrupted');
      return await work();
    } finally {
      await this.restart(isPaused);
    }
  }

  /** Call this often. It starts a failed game again once its pause is over. */
  review(): void {
    this.options.tracking.askForParticles(this.game.wantsParticles);
    if (this.phase !== 'failed' || !this.failures.isRetryDue) return;
    // Its files may have been mended.
    if (this.chosen) this.chosen.build = null;
    void this.restart();
  }

  async close(): Promise<void> {
    [this.tool, this.isWanted] = [null, false];
    await this.halt('stopped');
    await Promise.allSettled([this.arrangements.read(), this.options.memories.flush()]);
  }

  private requireStage(): void {
    if (this.phase === 'interrupted')
      throw new RefusedError('The projectors are in use. Try again when that has finished.');
    if (!this.options.model.room) throw new RefusedError('There is no room to play in yet. Calibrate first.');
  }

  /** A name that is installed wins over a folder's. */
  private async build(nameOrPath: string): Promise<Experience> {
    const installed = this.options.library.current(nameOrPath);
    return installed
      ? { ...(await buildExperience(installed.folder)), name: installed.name }
      : buildExperience(nameOrPath);
  }

  private isName(nameOrPath: string): boolean {
    return this.options.library.isOffered(nameOrPath) || builtInExperiences().includes(nameOrPath);
  }

  private async choose(nameOrPath: string, check = (): void => {}): Promise<void> {
    if (!this.isName(nameOrPath) && !existsSync(nameOrPath)) {
      const names = this.options.library.offers.map(({ name }) => name).join(', ');
      throw new InputError(
        `There is no experience "${nameOrPath}". Give a folder with a game.ts or a show.json, or one of: ${names}.`,
      );
    }
    const build = await this.build(nameOrPath);
    check();
    this.chosen = { nameOrPath: this.isName(nameOrPath) ? build.name : build.folder, build };
  }

  private async readChoice(): Promise<NonNullable<Show['chosen']>> {
    const stored = this.chosen ? null : await readChosenExperience(this.options.model.site);
    this.chosen ??= { nameOrPath: stored ?? DEFAULT_EXPERIENCE, build: null };
    return this.chosen;
  }

  private async saveChoice(): Promise<void> {
    if (!this.chosen) return;
    await saveChosenExperience(this.options.model.site, this.chosen.nameOrPath).catch((error: unknown) =>
      this.options.log.warn(`A restart will not resume this experience. ${messageOf(error)}`),
    );
  }

  private async switchOver(): Promise<void> {
    this.failures.clear();
    await this.restart();
    if (this.failures.reason) throw new InputError(this.failures.reason);
  }

  private restart(isPaused = false): Promise<void> {
    this.started = this.isInUse ? this.start(isPaused) : this.halt('stopped');
    return this.started;
  }

  private async start(isPaused: boolean): Promise<void> {
    const { memories, seed, tracking } = this.options;
    const turn = ++this.turn;
    this.phase = 'starting';
    try {
      const experience = this.tool?.experience ?? (await this.chosenBuild());
      const memory = this.tool ? new GameMemory() : await memories.of(experience.name);
      const venue = await this.venue();
      if (turn !== this.turn) return;
      if (!venue) return await this.halt('stopped');
      // Each start has its own seed, so that no group of players gets the game of the one before.
      const started = this.game.start(experience, venue, seed + this.starts++, memory);
      if (isPaused) this.game.setPaused(true);
      await started;
      if (turn !== this.turn) return;
      this.phase = 'playing';
      this.failures.notePlaying();
      tracking.askForParticles(this.game.wantsParticles);
    } catch (error) {
      if (turn === this.turn)
        this.fail(`${this.chosenName || 'The chosen experience'} cannot be started: ${messageOf(error)}`);
    }
  }

  private async chosenBuild(): Promise<Experience> {
    const chosen = await this.readChoice();
    if (!isAbsolute(chosen.nameOrPath) && !this.isName(chosen.nameOrPath))
      throw new InputError(`There is no experience "${chosen.nameOrPath}" here. Install it again, or play another.`);
    chosen.build ??= await this.build(chosen.nameOrPath);
    return chosen.build;
  }

  private fail(reason: string): void {
    this.options.log.error({ code: 'game-failed' }, reason);
    this.failures.add(reason);
    void this.halt('failed');
  }

  private halt(phase: 'stopped' | 'interrupted' | 'failed'): Promise<void> {
    const { room, rig } = this.options.model;
    this.turn++;
    this.phase = phase;
    const stopped = this.game.stop();
    // Units place their sensors by the stage, so it stays, and players are still tracked.
    if (room && phase !== 'interrupted')
      this.options.feed.apply({ type: 'stage', stage: { rig, room, experience: null } });
    return stopped;
  }
}
