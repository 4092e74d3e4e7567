import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';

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
  state: object;
  entities: EntityState[];
}

/** What turns revision `revision - 1` into `revision`. */
export interface Delta {
  revision: number;
  epoch: number;
  /** Null when unchanged. */
  state: object | null;
  changed: EntityState[];
  removed: number[];
}

/** A copy of the game's state, kept current by snapshots and deltas. */
export class GameReplica {
  revision = -1;
  epoch = 0;
  state: object = {};
  readonly entities = new Map<number, EntityState>();

  get hasSnapshot(): boolean {
    return this.revision >= 0;
  }

  reset({ revision, epoch, state, entities }: Snapshot): void {
    Object.assign(this, { revision, epoch, state });
    this.entities.clear();
    for (const entity of entities) this.entities.set(entity.id, entity);
  }

  /** False, and no change, when a delta before this one was missed. A new snapshot is then needed. */
  apply({ revision, epoch, state, changed, removed }: Delta): boolean {
    if (!this.hasSnapshot || revision !== this.revision + 1) return false;
    Object.assign(this, { revision, epoch, state: state ?? this.state });
    for (const entity of changed) this.entities.set(entity.id, entity);
    for (const id of removed) this.entities.delete(id);
    return true;
  }

  snapshot(): Snapshot {
    return { revision: this.revision, epoch: this.epoch, state: this.state, entities: [...this.entities.values()] };
  }
}

/** Finds what changed in a game since it last looked. Revision 0 is the empty game. */
export class DeltaEncoder {
  private revision = 0;
  private epoch = Number.NaN;
  private state = '';
  private entities = new Map<number, string>();

  /** Null when nothing changed. */
  next(epoch: number, state: object, entities: EntityState[]): Delta | null {
    // Comparing JSON also catches data that a game changed in place.
    const stateJson = JSON.stringify(state);
    const current = new Map(entities.map((entity) => [entity.id, JSON.stringify(entity)]));
    const changed = [...current]
      .filter(([id, json]) => this.entities.get(id) !== json)
      .map(([, json]) => JSON.parse(json));
    const removed = [...this.entities.keys()].filter((id) => !current.has(id));
    const newState = stateJson === this.state ? null : JSON.parse(stateJson);
    if (!newState && epoch === this.epoch && changed.length + removed.length === 0) return null;
    Object.assign(this, { epoch, state: stateJson, entities: current });
    return { revision: ++this.revision, epoch, state: newState, changed, removed };
  }
}
