import { Perception, type PerceptionFrame } from '../../../client/node/perception/perception.js';
import { SensorHead } from '../../../simulator/devices/sensor-head.js';
import { install } from '../../../simulator/installation.js';
import { SENSOR_KINDS } from '../../../simulator/optics/true-devices.js';
import { World } from '../../../simulator/world/world.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import type { Figure } from '../../../tests/harness/measure.js';

const SECONDS = 600;
const FRAMES_PER_SECOND = Number(process.env.ROOMLIGHT_FPS ?? 10);
/** Three times the drift of a real warm-up, and interference well above the noise. */
const CONDITIONS = {
  drift: { mmPerSecond: 10 / SECONDS, since: 0 },
  interference: { biasMm: 25, holeShare: 0.15, period: 7 },
};

/** Ten minutes of the empty living room, as the unit that faces the glossy television sees it. */
export async function run(): Promise<Figure[]> {
  return SENSOR_KINDS.map((sensor) => {
    const installation = install({ sensor, units: 3 });
    const [world, head] = [new World(installation), new SensorHead(installation, 2)];
    const perception = new Perception(trueRig(installation).sensors[2]);
    world.apply({ type: 'conditions', time: 0, conditions: CONDITIONS });
    const frames = { touch: 0, player: 0, shot: 0 };
    for (let time = 0; time < SECONDS; time += 1 / FRAMES_PER_SECOND) {
      const percepts = perception.observe(head.frame(world, time, ['depth', 'infrared']) as PerceptionFrame);
      if (percepts?.contacts.length) frames.touch++;
      if (percepts?.people.length) frames.player++;
      if (percepts?.shots.length) frames.shot++;
    }
    return {
      name: `${sensor}: frames with a touch`,
      value: frames.touch,
      note: `${frames.player} with a player, ${frames.shot} with a shot`,
    };
  });
}
