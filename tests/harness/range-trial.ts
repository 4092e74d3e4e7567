import { plannedLayout } from '../../scripts/planned-layout.js';
import { radians } from '../../shared/math/scalar.js';
import { distance } from '../../shared/math/vec3.js';
import { planRequestSchema } from '../../shared/planning/request.js';
import { boxRoom } from '../../shared/room/box-room.js';
import type { SensorName } from '../../shared/room/sensor-makes.js';
import { install } from '../../simulator/installation.js';
import { OfflinePlay } from './offline-play.js';
import { runTrials } from './player-trials.js';

const SIDE_M = 9;
const BAND_SHARE = 0.15;

/** How many touches on a wall, or stomps, perception finds in the last stretch before `rangeM` from a sensor. */
export function foundNear(
  sensor: SensorName,
  gesture: 'touch' | 'stomp',
  rangeM: number,
  count: number,
): { found: number; inView: number } {
  const isTouch = gesture === 'touch';
  const height = isTouch ? 2.4 : Math.min(3, 0.7 * rangeM);
  const z = isTouch ? Math.sqrt((0.92 * rangeM) ** 2 - 1) - SIDE_M / 2 : SIDE_M / 2 - 1;
  const pitch = isTouch ? Math.asin(1 / rangeM) : Math.max(radians(30), Math.asin(height / rangeM));
  const draft = {
    request: planRequestSchema.parse({ sensor }),
    poses: [{ position: [0, height, z] as [number, number, number], yaw: 0, pitch, sensorPitch: pitch }],
  };
  const play = new OfflinePlay(
    install({ room: plannedLayout('hall', boxRoom([SIDE_M, 3.4, SIDE_M]), draft), units: 1, sensor }),
  );
  const eye = play.rig.sensors[0].worldFromSensor.translation;
  const trials = runTrials(play, gesture, count, 1, [(1 - 2 * BAND_SHARE) * rangeM, rangeM]).filter(
    ({ isSeen, point }) => isSeen && distance(point, eye) > (1 - BAND_SHARE) * rangeM && distance(point, eye) <= rangeM,
  );
  return { found: trials.filter(({ errors }) => errors.length > 0).length, inView: trials.length };
}
