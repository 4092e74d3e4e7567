import { Dice } from '../dice.js';
import { SENSOR_PROFILES } from './sensor-profiles.js';
import type { TrueSensor } from './true-devices.js';

const INFRARED_NOISE = 60;

export function exposed(level: number, noise: number): number {
  return Math.min(65535, Math.max(0, (level + (INFRARED_NOISE + 0.01 * level) * noise) | 0));
}

/** Ready to be cut down to whole millimetres. `steps` is 0 unless the sensor measures disparity. */
export function quantised(mm: number, steps: number): number {
  return (steps > 0 ? steps / Math.floor(steps / mm + 0.5) : mm) + 0.5;
}

export function paintDepths(
  image: Uint16Array,
  from: number,
  to: number,
  readings: Float32Array,
  sigmas: Float32Array,
  noise: Float32Array,
  noiseOffset: number,
  shiftMm: number,
  steps: number,
): void {
  for (let pixel = from; pixel < to; pixel++) {
    const mm = 1000 * (readings[pixel] + sigmas[pixel] * noise[noiseOffset + pixel]) + shiftMm;
    image[pixel] = readings[pixel] > 0 ? quantised(mm, steps) | 0 : 0;
  }
}

export function paintInfrared(
  image: Uint16Array,
  from: number,
  to: number,
  brightness: Float32Array,
  noise: Float32Array,
  noiseOffset: number,
): void {
  for (let pixel = from; pixel < to; pixel++) image[pixel] = exposed(brightness[pixel], noise[noiseOffset + pixel]);
}

/** Smooth waves across the image, whose peak is `amplitude`. */
export function makeRipple(width: number, height: number, amplitude: number, dice: Dice): Float32Array {
  const ripple = new Float32Array(width * height);
  for (let wave = 0; wave < 2; wave++) {
    const [perColumn, perRow, phase] = [dice.within(14) / width, dice.within(14) / height, dice.within(Math.PI)];
    const sines = Float64Array.from({ length: width }, (_, column) => (amplitude / 2) * Math.sin(perColumn * column));
    const cosines = Float64Array.from({ length: width }, (_, column) => (amplitude / 2) * Math.cos(perColumn * column));
    for (let row = 0; row < height; row++) {
      const [sine, cosine] = [Math.sin(perRow * row + phase), Math.cos(perRow * row + phase)];
      for (let column = 0; column < width; column++)
        ripple[row * width + column] += sines[column] * cosine + cosines[column] * sine;
    }
  }
  return ripple;
}

/** Noise of unit variance that each pixel shares with a square of `side` pixels. A small square leaves it a part of its own. */
export function correlate(white: Float32Array, width: number, side = 3): Float32Array {
  const OWN_OFFSET = 7919;
  const own = side > 3 ? 0.3 : 0.8;
  const wrapped = new Float32Array(white.length + Math.max(OWN_OFFSET, side * (width + 1)));
  wrapped.set(white);
  wrapped.set(white.subarray(0, wrapped.length - white.length), white.length);
  const across = new Float64Array(wrapped.length - side);
  for (let i = 0; i < across.length; i++) for (let k = 0; k < side; k++) across[i] += wrapped[i + k];
  const perShared = Math.sqrt(1 - own * own) / side;
  const patchy = new Float32Array(white.length);
  for (let i = 0; i < patchy.length; i++) {
    let shared = 0;
    for (let k = 0; k < side; k++) shared += across[i + k * width];
    patchy[i] = own * wrapped[i + OWN_OFFSET] + perShared * shared;
  }
  return patchy;
}

/** For each pixel, the error of its reading that never changes, in metres at a depth of one metre. It grows as the square. */
export function makeMatchingErrors({ depth, kind, seed }: TrueSensor): Float32Array {
  const { triangulation, patchPixels } = SENSOR_PROFILES[kind];
  const count = depth.width * depth.height;
  if (!triangulation?.steadyErrorPx) return new Float32Array(count);
  const { steadyErrorPx, pixelMetres } = triangulation;
  const errors = correlate(new Dice(seed + 2).normals(count), depth.width, patchPixels);
  return errors.map((error) => (steadyErrorPx * error) / pixelMetres);
}
