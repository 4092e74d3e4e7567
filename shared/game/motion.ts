// Motion travels as bits. Each of an entity's ten numbers is rounded, and predicted to go on as it last changed. Only the
// errors are sent, so an entity that stands still or moves steadily costs next to nothing.
import { BitReader, BitWriter } from './bits.js';
import type { EntityState } from './entity-state.js';

export const CHANNELS = 10;
/** Half a millimetre, a twentieth of a degree, and 3 cm/s. Powers of two come back exactly from a copy's floats. */
const STEPS = { position: 2048, quaternion: 2048, velocity: 32 };
const LIMIT = 2 ** 26;
const STILL = new Float32Array(CHANNELS);

/** Comparisons cost less than `Math.min` and `Math.max`, and this runs thirty times for each entity in each tick. */
const toStep = (value: number): number =>
  value > LIMIT ? LIMIT : value < -LIMIT ? -LIMIT : Math.floor(value + 0.5) | 0;

function quantise({ position, quaternion, velocity }: EntityState, out: Int32Array, at = 0): void {
  for (let i = 0; i < 3; i++) out[at + i] = toStep(position[i] * STEPS.position);
  for (let i = 0; i < 4; i++) out[at + 3 + i] = toStep(quaternion[i] * STEPS.quaternion);
  for (let i = 0; i < 3; i++) out[at + 7 + i] = toStep(velocity[i] * STEPS.velocity);
}

function doubled<T extends Int32Array | Float32Array>(table: T, Kind: new (length: number) => T): T {
  const larger = new Kind(2 * table.length);
  larger.set(table);
  return larger;
}

/** The entities' motion as both ends know it, a row for each in the order of their arrival. Flat tables stay in the cache. */
class Tracks {
  protected readonly entities: EntityState[] = [];
  protected values = new Int32Array(CHANNELS);
  /** Steps per tick. */
  protected trend = new Float32Array(CHANNELS);

  add(entity: EntityState, trend: ArrayLike<number> = STILL): void {
    const at = CHANNELS * this.entities.length;
    if (at === this.values.length) {
      this.values = doubled(this.values, Int32Array);
      this.trend = doubled(this.trend, Float32Array);
    }
    this.entities.push(entity);
    quantise(entity, this.values, at);
    this.trend.set(trend, at);
  }

  remove(ids: readonly number[]): void {
    if (ids.length === 0) return;
    const { entities, values, trend } = this;
    const gone = new Set(ids);
    let kept = 0;
    for (let row = 0; row < entities.length; row++) {
      if (gone.has(entities[row].id)) continue;
      if (kept < row)
        for (let i = 0; i < CHANNELS; i++) {
          values[CHANNELS * kept + i] = values[CHANNELS * row + i];
          trend[CHANNELS * kept + i] = trend[CHANNELS * row + i];
        }
      entities[kept++] = entities[row];
    }
    entities.length = kept;
  }
}

export class MotionEncoder extends Tracks {
  private readonly writer = new BitWriter();
  private readonly now = new Int32Array(CHANNELS);
  private readonly errors = new Int32Array(CHANNELS);

  /** Brings the tracks up to their entities, `ticks` after the last call. Null if all stood still, and had before. */
  encode(ticks: number): Uint8Array | null {
    const { writer, now, errors, entities, values, trend } = this;
    let skipped = 0;
    let hasNews = false;
    writer.unsigned(ticks);
    for (let row = 0; row < entities.length; row++) {
      quantise(entities[row], now);
      let anyError = 0;
      for (let i = 0, at = CHANNELS * row; i < CHANNELS; i++, at++) {
        const value = now[i];
        const last = values[at];
        const lastTrend = trend[at];
        const error = value - toStep(last + lastTrend * ticks);
        hasNews ||= value !== last || lastTrend !== 0;
        anyError |= error;
        errors[i] = error;
        trend[at] = (value - last) / ticks;
        values[at] = value;
      }
      if (anyError === 0) skipped++;
      else {
        writer.unsigned(skipped);
        skipped = 0;
        for (let i = 0; i < CHANNELS; i++) writer.signed(errors[i]);
      }
    }
    writer.unsigned(skipped);
    const bytes = writer.finish();
    return hasNews ? bytes : null;
  }
}

/** The master only passes motion on, so the entities themselves are not moved until someone reads them. */
export class MotionDecoder extends Tracks {
  private isAhead = false;

  /** How the entities are moving, or null if none is. */
  get trends(): Float32Array | null {
    const trends = this.trend.slice(0, CHANNELS * this.entities.length);
    return trends.some((value) => value !== 0) ? trends : null;
  }

  decode(bytes: Uint8Array): void {
    const { values, trend } = this;
    const reader = new BitReader(bytes);
    const ticks = reader.unsigned() || 1;
    let skip = reader.unsigned();
    for (let at = 0, end = CHANNELS * this.entities.length; at < end; ) {
      const isPredicted = skip-- > 0;
      for (let i = 0; i < CHANNELS; i++, at++) {
        const last = values[at];
        const value = toStep(last + trend[at] * ticks) + (isPredicted ? 0 : reader.signed());
        trend[at] = (value - last) / ticks;
        values[at] = value;
      }
      if (!isPredicted) skip = reader.unsigned();
    }
    this.isAhead = true;
  }

  moveEntities(): void {
    if (!this.isAhead) return;
    this.isAhead = false;
    for (const [row, { position, quaternion, velocity }] of this.entities.entries()) {
      this.write(position, CHANNELS * row, STEPS.position);
      this.write(quaternion, CHANNELS * row + 3, STEPS.quaternion);
      this.write(velocity, CHANNELS * row + 7, STEPS.velocity);
    }
  }

  /** What has not changed keeps the exact value that it was spawned with. */
  private write(numbers: number[], at: number, steps: number): void {
    for (let i = 0; i < numbers.length; i++)
      if (toStep(numbers[i] * steps) !== this.values[at + i]) numbers[i] = this.values[at + i] / steps;
  }
}
