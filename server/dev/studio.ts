import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { messageOf } from '../../shared/errors.js';
import { checkedChanges, declared } from '../../shared/game/controls.js';
import type { GameInput } from '../../shared/game/input.js';
import type { Venue } from '../../shared/mapping/game-room.js';
import type { DevCommand, DevFault, DevStatus } from '../../shared/protocol/dev.js';
import { Feed } from '../../shared/protocol/feed.js';
import { BuildError, buildExperience, type Experience, folderOf } from '../show/game/experience.js';
import { GameMemory } from '../show/game/game-memory.js';
import { RunningGame } from '../show/game/running-game.js';
import { type Fault, placeInStack } from '../show/game/source-places.js';
import { DISPLAY_DELAY_SECONDS } from '../tracking/delays.js';
import { guardLoops } from './guard-loops.js';
import { SimulatedPlayers } from './simulated-players.js';
import { watchFiles } from './watch-files.js';

export interface StudioOptions {
  nameOrPath: string;
  /** By name. It starts in the first. */
  rooms: Map<string, () => Venue>;
  seed: number;
  /** With a number, that many bots play from the start. */
  players?: number;
  onStatus(status: DevStatus): void;
}

const PLAYER_STEP_SECONDS = 1 / 60;
const LONGEST_PLAYER_STEP_SECONDS = 0.1;
const CONTROLS_MS = 250;
const EXCERPT = { lines: 3, columns: 200 };

/** An experience under work: it plays with simulated players, and follows its files. */
export class Studio {
  readonly feed = new Feed();
  readonly game = new RunningGame(this.feed, { onFault: (fault) => this.fail('game', fault) }, true);
  /** The last build that succeeded. */
  experience: Experience | null = null;
  /** Settings and saved data last as long as the studio does. */
  private readonly memory = new GameMemory(undefined, () => this.tellControls());
  private controlsDue: NodeJS.Timeout | undefined;
  private readonly folder: string;
  private room: { name: string; venue: Venue; players: SimulatedPlayers };
  private readonly faults = new Map<DevFault['source'], DevFault>();
  private reloads = 0;
  private sources: string[] = [];
  private queue: Promise<void> = Promise.resolve();
  private isRebuildDue = false;
  private readonly stopWatching: () => void;
  private readonly playerTimer: NodeJS.Timeout;

  /** Throws at once if there is no such experience or room. What is wrong with its code is a fault in the status. */
  constructor(private readonly options: StudioOptions) {
    this.folder = folderOf(options.nameOrPath);
    this.room = this.enter([...options.rooms.keys()][0]);
    this.room.players.setBots(options.players !== undefined);
    this.stopWatching = watchFiles(
      this.folder,
      () => this.sources,
      () => void this.rebuild(),
    );
    let steppedAt = clock.now();
    this.playerTimer = setInterval(() => {
      const dt = Math.min(clock.now() - steppedAt, LONGEST_PLAYER_STEP_SECONDS);
      steppedAt = clock.now();
      const { players } = this.room;
      if (dt > 0 && !(players.hasBots && this.feed.game.pausedAt !== null))
        this.send(players.step(this.feed.game.entities, this.game.wantsParticles, dt));
    }, 1000 * PLAYER_STEP_SECONDS);
  }

  get status(): DevStatus {
    const { faults, room, reloads } = this;
    return {
      experience: basename(this.folder),
      rooms: [...this.options.rooms.keys()],
      room: room.name,
      isPaused: this.game.isPaused,
      hasBots: room.players.hasBots,
      players: room.players.own,
      exactFields: this.memory.exactFields,
      reloads,
      controls: this.memory.report,
      fault: faults.get('build') ?? faults.get('game') ?? faults.get('view') ?? null,
    };
  }

  /** Builds the files as they are now, and swaps them into the running game. */
  rebuild(): Promise<void> {
    if (this.isRebuildDue) return this.queue;
    this.isRebuildDue = true;
    return this.inTurn(async () => {
      this.isRebuildDue = false;
      const isFirst = !this.experience;
      const experience = await buildExperience(this.folder).catch((error: unknown) => {
        this.fail('build', error instanceof BuildError ? error.fault : { message: messageOf(error) });
      });
      if (experience) {
        this.faults.clear();
        this.experience = { ...experience, viewCode: guardLoops(experience.viewCode, experience.viewMap) };
        this.sources = [experience.gameMap, experience.viewMap].flatMap(ownSourcesOf);
      }
      if (isFirst) return this.start();
      if (!experience || !this.experience) return;
      await this.game.reload(this.experience);
      this.reloads++;
    });
  }

  obey(command: DevCommand): void {
    const { players } = this.room;
    if ('position' in command) {
      this.send(players.obey(command));
      return;
    }
    if (command.do === 'restart') void this.inTurn(() => this.start());
    else if (command.do === 'room') void this.inTurn(() => this.moveTo(command.name));
    else if (command.do === 'bots') this.send(players.setBots(command.isOn));
    else if (command.do === 'control') void this.inTurn(() => this.control(command));
    else if (command.do === 'forget') void this.inTurn(() => this.forget());
    else if (command.do === 'step') this.step();
    else if (command.do === 'players') this.send(players.setOwn(command));
    else if (command.do === 'pause') this.game.setPaused(command.isOn);
    else if (command.path === this.experience?.path && !this.faults.has('view')) {
      const place = placeInStack(command.stack, `${command.path}view.js`, this.experience.viewMap);
      this.fail('view', { message: `${command.message} (in ${command.where})`, ...place });
    }
    this.options.onStatus(this.status);
  }

  async close(): Promise<void> {
    this.stopWatching();
    clearInterval(this.playerTimer);
    await this.queue;
    await this.game.stop();
    clearTimeout(this.controlsDue);
  }

  /** Bots stand still in a pause, so they get their tick too. */
  private step(): void {
    const { players } = this.room;
    this.game.setPaused(true);
    if (players.hasBots)
      this.send(players.step(this.feed.game.entities, this.game.wantsParticles, PLAYER_STEP_SECONDS));
    this.game.step();
  }

  private async control({ settings: asked = {}, action }: Extract<DevCommand, { do: 'control' }>): Promise<void> {
    const { memory } = this;
    const settings = checkedChanges(memory.declaration.settings, asked);
    if (action !== undefined) declared(memory.declaration.actions, 'action', action);
    memory.keep({ settings: { ...memory.kept.settings, ...settings } });
    await this.game.control(memory, { settings, action });
  }

  private async forget(): Promise<void> {
    await this.game.stop();
    this.memory.keep({ settings: {}, saved: {} });
    await this.start();
  }

  /** A game may save in every tick. */
  private tellControls(): void {
    this.controlsDue ??= setTimeout(() => {
      this.controlsDue = undefined;
      this.options.onStatus(this.status);
    }, CONTROLS_MS);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(work)
      .catch((error: unknown) => this.fail('game', { message: messageOf(error) }))
      .then(() => this.options.onStatus(this.status));
    return this.queue;
  }

  private async start(): Promise<void> {
    const { experience, room } = this;
    if (!experience) {
      this.feed.apply({ type: 'stage', stage: { rig: room.venue.rig, room: room.venue.room, experience: null } });
      return;
    }
    // The files may have broken since the last good build, and that stays so.
    for (const source of ['game', 'view'] as const) this.faults.delete(source);
    await this.game.start(experience, room.venue, this.options.seed, this.memory);
  }

  private async moveTo(name: string): Promise<void> {
    if (!this.options.rooms.has(name)) return;
    const { hasBots, own } = this.room.players;
    this.room = this.enter(name);
    this.room.players.setOwn(own);
    this.room.players.setBots(hasBots);
    await this.start();
  }

  private enter(name: string): Studio['room'] {
    const venue = (this.options.rooms.get(name) as () => Venue)();
    return { name, venue, players: new SimulatedPlayers(venue, this.options.players) };
  }

  private send(inputs: GameInput[]): void {
    for (const input of inputs) {
      if (input.type === 'players') this.feed.apply(input);
      this.game.input(input, clock.now() + DISPLAY_DELAY_SECONDS);
    }
  }

  private fail(source: DevFault['source'], { message, file, line }: Omit<Fault, 'code'>): void {
    this.faults.set(source, { source, message, file, line, excerpt: file && line ? excerptOf(file, line) : [] });
    this.options.onStatus(this.status);
  }
}

function ownSourcesOf(sourceMap: string): string[] {
  const sources: string[] = sourceMap ? JSON.parse(sourceMap).sources : [];
  return sources.filter((path) => !path.includes('node_modules')).map((path) => resolve(path));
}

function excerptOf(file: string, at: number): DevFault['excerpt'] {
  try {
    const lines = readFileSync(file, 'utf8').split(/\r?\n/);
    return lines
      .map((text, i) => ({ line: i + 1, text: text.slice(0, EXCERPT.columns) }))
      .filter(({ line }) => Math.abs(line - at) <= EXCERPT.lines);
  } catch {
    return [];
  }
}
