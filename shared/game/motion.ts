// Motion travels as bits. Each of an entity's ten numbers is rounded, and predicted to go on as it last changed. Only the
// errors are sent, so an entity that stands still or moves steadily costs next to nothing.
import { BitReader, BitWriter } from './bits.js';
import type { EntityState } from './entity-state.js';

export const CHANNELS = 10;
/** Half a millimetre, a twentieth of a degree, and 3 cm/s. Powers of two come back exactly from a copy's floats. */
const STEPS = { position: 2048, quaternion: 2048, velocity: 32 };
const LIMIT = 2 ** 26;

/** An entity's motion as both ends know it. */
export class Track {
  readonly values = new Int32Array(CHANNELS);
  /** Steps per tick. */
  readonly trend = new Float32Array(CHANNELS);

  constructor(readonly entity: EntityState) {
    quantise(entity, this.values);
  }
}

const toStep = (value: number): number => Math.max(-LIMIT, Math.min(LIMIT, Math.floor(value + 0.5))) | 0;

function quantise({ position, quaternion, velocity }: EntityState, out: Int32Array): void {
  for (let i = 0; i < 3; i++) out[i] = toStep(position[i] * STEPS.position);
  for (let i = 0; i < 4; i++) out[3 + i] = toStep(quaternion[i] * STEPS.quaternion);
  for (let i = 0; i < 3; i++) out[7 + i] = toStep(velocity[i] * STEPS.velocity);
}

export class MotionEncoder {
  private readonly writer = new BitWriter();
  private readonly now = new Int32Array(CHANNELS);
  private readonly errors = new Int32Array(CHANNELS);

  /** Brings the tracks up to their entities, `ticks` after the last call. Null if all stood still, and had before. */
  encode(tracks: Iterable<Track>, ticks: number): Uint8Array | null {
    const { writer, now, errors } = this;
    let skipped = 0;
    let hasNews = false;
    writer.unsigned(ticks);
    for (const { entity, values, trend } of tracks) {
      quantise(entity, now);
      let anyError = 0;
      for (let i = 0; i < CHANNELS; i++) {
        if (now[i] !== values[i] || trend[i] !== 0) hasNews = true;
        errors[i] = now[i] - toStep(values[i] + trend[i] * ticks);
        anyError |= errors[i];
        trend[i] = (now[i] - values[i]) / ticks;
        values[i] = now[i];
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

/** Moves the tracks' entities in place. The tracks are in the encoder's order. */
export function applyMotion(tracks: Iterable<Track>, bytes: Uint8Array): void {
  const reader = new BitReader(bytes);
  const ticks = reader.unsigned() || 1;
  let skip = reader.unsigned();
  for (const { entity, values, trend } of tracks) {
    const isPredicted = skip-- > 0;
    for (let i = 0; i < CHANNELS; i++) {
      const value = toStep(values[i] + trend[i] * ticks) + (isPredicted ? 0 : reader.signed());
      trend[i] = (value - values[i]) / ticks;
      // What has not changed keeps the exact value that it was spawned with.
      if (value === values[i]) continue;
      values[i] = value;
      if (i < 3) entity.position[i] = value / STEPS.position;
      else if (i < 7) entity.quaternion[i - 3] = value / STEPS.quaternion;
      else entity.velocity[i - 7] = value / STEPS.velocity;
    }
    if (!isPredicted) skip = reader.unsigned();
  }
}
