import { install } from '../../simulator/installation.js';
import type { Installation, SensorKind } from '../../simulator/optics/true-devices.js';
import { rectangularRoom } from '../../simulator/scene/rooms.js';
import { DEGREE } from '../../simulator/vectors.js';

const [WIDTH, DEPTH, HEIGHT] = [7, 5.5, 3];
/** How far from the middle players run, along x and along z. */
export const GYM_PLAY_AREA: [number, number] = [2.3, 1.7];

/** An empty hall with a unit in each corner, aimed at the middle. */
export function gym(sensor: SensorKind = 'kinect-v2'): Installation {
  const mounts = [
    [1, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
  ].map(([x, z]) => ({
    position: [x * (WIDTH / 2 - 0.3), HEIGHT - 0.16, z * (DEPTH / 2 - 0.3)] as [number, number, number],
    yaw: Math.atan2(x * WIDTH, z * DEPTH),
    pitch: 10 * DEGREE,
  }));
  return install({ room: { ...rectangularRoom('gym', WIDTH, DEPTH, HEIGHT, []), mounts }, units: 4, sensor });
}
