import type { EntityState } from './entity-state.js';
import { EVENT_LIFE_SECONDS, type GameEvent, type NumberedEvent, RecentEvents } from './events.js';
import { CHANNELS, MotionDecoder } from './motion.js';

/** All that can change about an entity, except for its motion. */
export type EntityEdit = Pick<EntityState, 'id' | 'radius' | 'data' | 'lifetime' | 'hittable'>;

export interface Snapshot {
  /** Counts changes, so that a lost delta shows. */
  revision: number;
  /** The master's time at game time zero. */
  epoch: number;
  /** The game time at which it stands still, while it is paused. */
  pausedAt?: number | null;
  /** Tells one run of a game from the next. */
  run?: string;
  state: object;
  entities: EntityState[];
  /** How the entities were moving, which the next delta's motion builds on. Left out when none was. */
  trends?: Float32Array;
  /** The recent ones, for a follower that has missed their deltas. */
  events?: NumberedEvent[];
}

/** What turns revision `revision - 1` into `revision`. */
export interface Delta {
  revision: number;
  epoch: number;
  pausedAt?: number | null;
  /** Null when unchanged. */
  state: object | null;
  removed?: number[];
  /** Of the entities that are then left, in their order. */
  motion?: Uint8Array | null;
  edits?: EntityEdit[];
  spawned?: EntityState[];
  events?: NumberedEvent[];
}

/** A copy of the game's state, kept current by snapshots and deltas. Its entities change in place. */
export class GameReplica {
  revision = -1;
  epoch = 0;
  pausedAt: number | null = null;
  state: object = {};
  private readonly byId = new Map<number, EntityState>();
  private motion = new MotionDecoder();
  private run = '';
  private readonly events = new RecentEvents();
  private lastTaken = 0;

  get entities(): ReadonlyMap<number, EntityState> {
    this.motion.moveEntities();
    return this.byId;
  }

  get hasSnapshot(): boolean {
    return this.revision >= 0;
  }

  get recentEvents(): readonly GameEvent[] {
    return this.events.list;
  }

  /** The game time at a moment of the master's time. */
  timeAt(masterTime: number): number {
    return this.pausedAt ?? masterTime - this.epoch;
  }

  /** Gives each event once, oldest first. Those from before this copy joined, or long before `gameTime`, are left out. */
  takeEvents(gameTime: number): GameEvent[] {
    const fresh = this.events.after(this.lastTaken);
    this.lastTaken = Math.max(this.lastTaken, this.events.lastNumber);
    return fresh.filter(({ time }) => gameTime - time <= EVENT_LIFE_SECONDS);
  }

  reset({ revision, epoch, pausedAt = null, run = '', state, entities, trends, events = [] }: Snapshot): void {
    this.events.list = [...events];
    if (!this.hasSnapshot) this.lastTaken = this.events.lastNumber;
    else if (run !== this.run) this.lastTaken = 0;
    Object.assign(this, { revision, epoch, pausedAt, run, state });
    this.byId.clear();
    this.motion = new MotionDecoder();
    for (const [i, entity] of entities.entries()) this.add(entity, trends?.subarray(CHANNELS * i, CHANNELS * (i + 1)));
  }

  /** False, and no change, when a delta before this one was missed. A new snapshot is then needed. */
  apply({
    revision,
    epoch,
    pausedAt = null,
    state,
    removed = [],
    motion,
    edits = [],
    spawned = [],
    events = [],
  }: Delta): boolean {
    if (!this.hasSnapshot || revision !== this.revision + 1) return false;
    Object.assign(this, { revision, epoch, pausedAt, state: state ?? this.state });
    for (const event of events) this.events.add(event);
    for (const id of removed) this.byId.delete(id);
    this.motion.remove(removed);
    if (motion) this.motion.decode(motion);
    for (const edit of edits) Object.assign(this.byId.get(edit.id) ?? {}, edit);
    for (const entity of spawned) this.add(entity);
    return true;
  }

  snapshot(): Snapshot {
    const { revision, epoch, pausedAt, run, state } = this;
    const snapshot = {
      revision,
      epoch,
      pausedAt,
      run,
      state,
      entities: [...this.entities.values()],
      events: this.events.list,
    };
    const { trends } = this.motion;
    return trends ? { ...snapshot, trends } : snapshot;
  }

  private add(entity: EntityState, trend?: Float32Array): void {
    this.byId.set(entity.id, entity);
    this.motion.add(entity, trend);
  }
}
