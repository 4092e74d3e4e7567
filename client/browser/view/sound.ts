import { seededRandom } from '../../../shared/math/random.js';
import type { Vec3 } from '../../../shared/math/vec3.js';

export const SAMPLE_RATE = 48_000;
const MAX_SYNTH_SECONDS = 120;
/** A sound that starts or stops at once clicks. */
const EDGE_SECONDS = 0.003;

/** A WAV, MP3 or Ogg file of the experience's assets folder, an AudioBuffer, or samples from -1 to 1 at 48 kHz. */
export type Sound = string | AudioBuffer | Float32Array;

export interface PlayOptions {
  /** 1 unless given. */
  volume?: number;
  /** 2 is an octave up and twice as fast. 1 unless given. */
  pitch?: number;
  loop?: boolean;
  /** A place in the world to play it from instead, or null for everywhere. */
  at?: Vec3 | null;
}

/** A sound under way. Its volume and pitch can be changed. */
export interface Playing {
  volume: number;
  pitch: number;
  stop(): void;
}

/**
 * A sound made in code. `sample` is given each moment in seconds and a value of white noise, and returns -1 to 1.
 * Make it once, outside the view: `const ping = synth(0.4, (t) => Math.sin(5500 * t) * Math.exp(-12 * t))`.
 */
export function synth(seconds: number, sample: (time: number, noise: number) => number): Float32Array {
  if (!(seconds > 0 && seconds <= MAX_SYNTH_SECONDS))
    throw new RangeError(`A synthesized sound lasts more than 0 and at most ${MAX_SYNTH_SECONDS} s, not ${seconds}.`);
  const random = seededRandom(1);
  const samples = new Float32Array(Math.ceil(seconds * SAMPLE_RATE));
  for (let i = 0; i < samples.length; i++) {
    const time = i / SAMPLE_RATE;
    const edge = Math.min(1, time / EDGE_SECONDS, (seconds - time) / EDGE_SECONDS);
    samples[i] = edge * Math.max(-1, Math.min(1, sample(time, 2 * random() - 1) || 0));
  }
  return samples;
}
