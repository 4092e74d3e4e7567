import type { EntityState } from './entity-state.js';
import { MotionEncoder } from './motion.js';
import { copyOf, matchesCopy } from './plain-data.js';
import { TICKS_PER_SECOND } from './runtime.js';
import { requireSendable, type Sent } from './sendable.js';
import type { Delta, EntityEdit } from './state.js';

/** A running game, as the encoder reads it. */
export interface Published extends Sent {
  ticks: number;
}

/** Leaves a fifth of 5 Mbit/s for players and status. A game that changes more than this is sent less often. */
const BYTES_PER_SECOND = 4e6 / 8;
const BURST_BYTES = BYTES_PER_SECOND / 2;
/** Field names and framing. */
const OVERHEAD_BYTES = { delta: 120, entity: 190, edit: 55, event: 85, removal: 3 };

const editOf = ({ id, radius, data, lifetime, hittable }: EntityState): EntityEdit => ({
  id,
  radius,
  data: copyOf(data),
  lifetime,
  hittable,
});
const sizeOf = (plainData: unknown): number => JSON.stringify(plainData).length;

/** Finds what changed in a game since it last looked. Revision 0 is the empty game. */
export class DeltaEncoder {
  private readonly motion = new MotionEncoder();
  private readonly tracks = new Map<number, { entity: EntityState; sent: EntityEdit }>();
  private revision = 0;
  private epoch = Number.NaN;
  private pausedAt: number | null = null;
  private state: object | null = null;
  private lastEvent = 0;
  private movedAt = 0;
  private budget = { bytes: BURST_BYTES, ticks: 0 };

  /** Null when nothing changed, or when it is too soon to send more. */
  next(game: Published, epoch: number, pausedAt: number | null = null): Delta | null {
    const { tracks, budget } = this;
    const isClockNew = epoch !== this.epoch || pausedAt !== this.pausedAt;
    budget.bytes = Math.min(
      BURST_BYTES,
      budget.bytes + ((game.ticks - budget.ticks) * BYTES_PER_SECOND) / TICKS_PER_SECOND,
    );
    budget.ticks = game.ticks;
    if (budget.bytes < 0 && !isClockNew) return null;
    // Motion alone cannot make a game too large, so most ticks need no weighing.
    let isWeighed = false;
    const weigh = (): void => {
      if (!isWeighed) requireSendable(game);
      isWeighed = true;
    };

    const removed: number[] = [];
    const edits: EntityEdit[] = [];
    for (const track of tracks.values()) {
      const { entity, sent } = track;
      if (!game.entities.has(entity.id)) {
        removed.push(entity.id);
        tracks.delete(entity.id);
      } else if (isEdited(entity, sent)) {
        weigh();
        track.sent = editOf(entity);
        edits.push(track.sent);
      }
    }
    this.motion.remove(removed);
    const motion = game.ticks > this.movedAt ? this.motion.encode(game.ticks - this.movedAt) : null;
    this.movedAt = game.ticks;
    const hasSpawned = game.entities.size > tracks.size;
    const isStateNew = this.state === null || !matchesCopy(game.state, this.state);
    if (hasSpawned || isStateNew || game.events.lastNumber > this.lastEvent) weigh();
    const spawned = hasSpawned ? this.takeSpawned(game) : [];
    const state = isStateNew ? copyOf(game.state) : null;
    // The first revision is a snapshot, whose events a follower would take for history.
    const events = this.revision > 0 ? game.events.after(this.lastEvent) : [];
    if (!(isClockNew || state || motion || spawned.length + edits.length + removed.length + events.length > 0))
      return null;

    this.lastEvent = events.at(-1)?.number ?? this.lastEvent;
    this.state = state ?? this.state;
    this.epoch = epoch;
    this.pausedAt = pausedAt;
    const delta = { revision: ++this.revision, epoch, pausedAt, state, removed, motion, edits, spawned, events };
    budget.bytes -= estimateBytes(delta);
    return delta;
  }

  private takeSpawned({ entities }: Published): EntityState[] {
    const spawned: EntityState[] = [];
    for (const entity of entities.values()) {
      if (this.tracks.has(entity.id)) continue;
      this.tracks.set(entity.id, { entity, sent: editOf(entity) });
      this.motion.add(entity);
      spawned.push(copyOf(entity));
    }
    return spawned;
  }
}

function isEdited(entity: EntityState, { radius, lifetime, hittable, data }: EntityEdit): boolean {
  return (
    entity.radius !== radius ||
    entity.lifetime !== lifetime ||
    entity.hittable !== hittable ||
    !matchesCopy(entity.data, data)
  );
}

function estimateBytes({ state, removed, motion, edits, spawned, events }: Required<Delta>): number {
  let bytes = OVERHEAD_BYTES.delta + sizeOf(state) + OVERHEAD_BYTES.removal * removed.length + (motion?.length ?? 0);
  for (const { data } of spawned) bytes += OVERHEAD_BYTES.entity + sizeOf(data);
  for (const { data } of edits) bytes += OVERHEAD_BYTES.edit + sizeOf(data);
  for (const { data } of events) bytes += OVERHEAD_BYTES.event + sizeOf(data);
  return bytes;
}
