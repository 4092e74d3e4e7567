import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';
import { EVENT_LIFE_SECONDS, type GameEvent, type NumberedEvent, RecentEvents } from './events.js';

/** An entity as it travels to the pages. */
export interface EntityState {
  id: number;
  kind: string;
  position: Vec3;
  quaternion: Quaternion;
  velocity: Vec3;
  radius: number;
  data: object;
  /** In game time. */
  bornAt: number;
  lifetime: number | null;
  /** Whether the game answers a hit on it. */
  hittable: boolean;
}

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
  changed: EntityState[];
  removed: number[];
  events?: NumberedEvent[];
}

/** A copy of the game's state, kept current by snapshots and deltas. */
export class GameReplica {
  revision = -1;
  epoch = 0;
  pausedAt: number | null = null;
  state: object = {};
  readonly entities = new Map<number, EntityState>();
  private run = '';
  private readonly events = new RecentEvents();
  private lastTaken = 0;

  get hasSnapshot(): boolean {
    return this.revision >= 0;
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

  reset({ revision, epoch, pausedAt = null, run = '', state, entities, events = [] }: Snapshot): void {
    this.events.list = [...events];
    if (!this.hasSnapshot) this.lastTaken = this.events.lastNumber;
    else if (run !== this.run) this.lastTaken = 0;
    Object.assign(this, { revision, epoch, pausedAt, run, state });
    this.entities.clear();
    for (const entity of entities) this.entities.set(entity.id, entity);
  }

  /** False, and no change, when a delta before this one was missed. A new snapshot is then needed. */
  apply({ revision, epoch, pausedAt = null, state, changed, removed, events = [] }: Delta): boolean {
    if (!this.hasSnapshot || revision !== this.revision + 1) return false;
    Object.assign(this, { revision, epoch, pausedAt, state: state ?? this.state });
    for (const event of events) this.events.add(event);
    for (const entity of changed) this.entities.set(entity.id, entity);
    for (const id of removed) this.entities.delete(id);
    return true;
  }

  snapshot(): Snapshot {
    const { revision, epoch, pausedAt, run, state } = this;
    return { revision, epoch, pausedAt, run, state, entities: [...this.entities.values()], events: this.events.list };
  }
}

/** Finds what changed in a game since it last looked. Revision 0 is the empty game. */
export class DeltaEncoder {
  private revision = 0;
  private epoch = Number.NaN;
  private lastEvent = 0;
  private state = '';
  private entities = new Map<number, string>();

  /** Null when nothing changed. */
  next(epoch: number, state: object, entities: EntityState[], recent: RecentEvents): Delta | null {
    // The first revision is a snapshot, whose events a follower would take for history.
    const events = this.revision > 0 ? recent.after(this.lastEvent) : [];
    this.lastEvent = events.at(-1)?.number ?? this.lastEvent;
    // Comparing JSON also catches data that a game changed in place.
    const stateJson = JSON.stringify(state);
    const current = new Map(entities.map((entity) => [entity.id, JSON.stringify(entity)]));
    const changed = [...current]
      .filter(([id, json]) => this.entities.get(id) !== json)
      .map(([, json]) => JSON.parse(json));
    const removed = [...this.entities.keys()].filter((id) => !current.has(id));
    const newState = stateJson === this.state ? null : JSON.parse(stateJson);
    if (!newState && epoch === this.epoch && changed.length + removed.length + events.length === 0) return null;
    Object.assign(this, { epoch, state: stateJson, entities: current });
    return { revision: ++this.revision, epoch, state: newState, changed, removed, events };
  }
}
