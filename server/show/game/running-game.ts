import { systemClock as clock } from '../../../shared/devices/clock.js';
import type { GameInput } from '../../../shared/game/input.js';
import { TICKS_PER_SECOND } from '../../../shared/game/runtime.js';
import type { Venue } from '../../../shared/mapping/game-room.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { Upstream } from '../../../shared/protocol/messages.js';
import type { Wire } from '../../../shared/protocol/wire.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { ControllerSeats } from './controller-seats.js';
import type { Experience } from './experience.js';
import { type ControlChange, GameHost, type GameListener, type GameStart } from './game-host.js';
import type { GameMemory } from './game-memory.js';

interface Run extends Omit<GameStart, 'code' | 'kept'> {
  experience: Experience;
  memory: GameMemory;
}

/** The game that the feed shows. One that fails stays on show, frozen, until it is reloaded or stopped. */
export class RunningGame {
  isPaused = false;
  private readonly seats = new ControllerSeats((id, reading) => this.input({ type: 'controller', id, reading }));
  private run: Run | null = null;
  private host: GameHost | null = null;
  /** The game before this one, which plays on until this one has its first tick. */
  private outgoing: GameHost | null = null;

  constructor(
    private readonly feed: Feed,
    private readonly listener: Pick<GameListener, 'onFault' | 'onArranged'>,
    private readonly isInspected = false,
  ) {}

  get ticks(): number {
    return (this.outgoing ?? this.host)?.ticks ?? 0;
  }

  get wantsParticles(): boolean {
    return this.host?.wantsParticles ?? false;
  }

  get pid(): number | undefined {
    return this.host?.pid;
  }

  /** Returns the handler for a peer's controllers. */
  seat(wire: Wire): (message: Upstream) => void {
    wire.addEventListener('close', () => this.seats.leave(wire));
    return (message) => {
      if (message.type === 'controller') this.seats.read(wire, message.slot, message.reading);
    };
  }

  /** Settles with the first tick, or the fault that prevents it. */
  async start(experience: Experience, venue: Venue, seed: number, memory: GameMemory): Promise<void> {
    if (this.host?.hasPublished) this.outgoing = this.host;
    else void this.host?.stop();
    this.isPaused = false;
    this.run = { experience, venue, seed, memory, isInspected: this.isInspected };
    if (!this.outgoing) this.stage();
    await this.launch(this.run);
  }

  /** Swaps in a new build of the running experience, and keeps its state. Pages keep a view whose path is the same. */
  async reload(experience: Experience): Promise<void> {
    const { host, run } = this;
    if (!host || !run) return;
    if (host.isAlive) await host.reload(experience);
    else {
      // Its process is gone, so it carries on from what the pages were last told.
      const { state, entities } = this.feed.game.snapshot();
      const resumed = host.hasPublished ? { time: host.ticks / TICKS_PER_SECOND, state, entities } : host.resumed;
      await this.launch({ ...run, experience, resumed });
    }
    const isSameView = experience.path === run.experience.path;
    run.experience = experience;
    if (this.run === run && !isSameView) this.stage();
  }

  /** Gives the game new tags, labels or poses. False if the room has another mesh, which takes a new start. */
  follow(room: Room, rig: Rig | null): boolean {
    if (this.run?.venue.room.mesh !== room.mesh) return false;
    this.run.venue = { ...this.run.venue, room, rig };
    this.host?.follow(room, rig);
    if (!this.outgoing) this.stage();
    return true;
  }

  /** Freezes game time, on the pages too. Heads are still tracked, and touches and shots are ignored. */
  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused && this.host !== null;
    this.host?.setPaused(isPaused);
  }

  /** Runs one tick of a paused game. */
  step(): void {
    this.host?.step();
  }

  /** `time` is when the sensor saw it. */
  input(input: GameInput, time = clock.now()): void {
    (this.outgoing ?? this.host)?.input(input, time);
  }

  /** Settles when the game that has this memory has taken the change, or with false if it is not running. */
  async control(memory: GameMemory, change: ControlChange): Promise<boolean> {
    return this.run?.memory === memory && this.host ? this.host.control(change) : false;
  }

  async stop(): Promise<void> {
    const { host, outgoing } = this;
    this.host = this.outgoing = this.run = null;
    this.isPaused = false;
    const stopped = Promise.all([host?.stop(), outgoing?.stop()]);
    if (host) this.clearFeed();
    await stopped;
  }

  private clearFeed(): void {
    this.feed.apply({ type: 'snapshot', revision: 0, epoch: 0, state: {}, entities: [] });
  }

  private stage(): void {
    if (!this.run) return;
    const { experience, venue } = this.run;
    const { name, path } = experience;
    this.feed.apply({ type: 'stage', stage: { rig: venue.rig, room: venue.room, experience: { name, path } } });
  }

  private takeOver(): void {
    if (!this.outgoing) return;
    void this.outgoing.stop();
    this.outgoing = null;
    this.clearFeed();
    this.stage();
    this.seats.repeat();
  }

  private launch({ experience, memory, ...start }: Run): Promise<void> {
    const host: GameHost = new GameHost({ code: experience, kept: memory.kept, ...start }, this.feed, {
      onArranged: this.listener.onArranged,
      onFacts: (facts) => memory.learn(facts),
      onSaved: (saved) => {
        memory.keep({ saved });
        // A game that is being restarted plays on meanwhile, and what it saves then must not be lost.
        if (this.host !== host && this.run?.memory === memory) this.host?.replaceSaved(saved);
      },
      onReady: () => this.takeOver(),
      onFault: (fault) => {
        if (this.host !== host) return;
        this.takeOver();
        this.listener.onFault(fault);
      },
    });
    this.host = host;
    if (!this.outgoing) this.seats.repeat();
    if (this.isPaused) host.setPaused(true);
    return host.started;
  }
}
