import type { Mat3 } from '../../shared/math/rotation.js';
import { degrees } from '../../shared/math/scalar.js';
import type { Vec3 } from '../../shared/math/vec3.js';

/** A share of all devices, whose angle in degrees lies about a mean. */
type Habit = [share: number, mean: number, sigma: number];

/** How far a device's rows are from level. Most are levelled by eye, and some are propped up. */
const ROLLS: Habit[] = [
  [0.78, 0, 3.5],
  [0.19, 0, 10],
];
/** Below the level: on a stand, high on a wall, overhead, and upside down. */
export const SENSOR_PITCHES: Habit[] = [
  [0.45, -2, 16],
  [0.42, 32, 17],
  [0.1, 82, 12],
  [0.01, 160, 25],
];
/** A projector's lens is shifted, so its axis is nearer to level. One that hangs inverted may not flip its picture. */
export const PROJECTOR_PITCHES: Habit[] = [
  [0.5, -2, 13],
  [0.22, 22, 18],
  [0.08, 80, 15],
  [0.18, 172, 18],
];

/** The rest of the devices are at any angle within `range` degrees. */
function density(habits: Habit[], angle: number, range: number): number {
  let total = 1 / range;
  for (const [share, mean, sigma] of habits) {
    const off = ((angle - mean + 540) % 360) - 180;
    total += share * (Math.exp(-0.5 * (off / sigma) ** 2) / (Math.sqrt(2 * Math.PI) * sigma) - 1 / range);
  }
  return total;
}

/** How usual it is to hang a device as it would be if `up` were up. Only ratios of this mean anything. */
export function oddsOfHanging(r: Mat3, pitches: Habit[], [x, y, z]: Vec3): number {
  const roll = degrees(Math.asin(Math.min(1, Math.abs(r[0] * x + r[3] * y + r[6] * z))));
  const pitch = degrees(Math.atan2(-(r[2] * x + r[5] * y + r[8] * z), -(r[1] * x + r[4] * y + r[7] * z)));
  return density(ROLLS, roll, 180) * density(pitches, pitch, 360);
}
