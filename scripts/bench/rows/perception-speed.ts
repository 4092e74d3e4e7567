import { Perception, type PerceptionFrame } from '../../../client/node/perception/perception.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import { FRAME_PERIOD, SensorHead } from '../../../simulator/devices/sensor-head.js';
import { install } from '../../../simulator/installation.js';
import { Person } from '../../../simulator/people/person.js';
import { World } from '../../../simulator/world/world.js';
import { trueRig } from '../../../tests/harness/against-truth.js';
import type { Figure } from '../../../tests/harness/measure.js';

const [EMPTY_FRAMES, PLAYED_FRAMES, WARM_UP_FRAMES] = [20, 240, 90];

/** Unlike the clock, this does not count the time that other programs take. */
function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** One Kinect v2 frame with two players, who walk to and fro in full view, 2 to 3.5 m away. */
export async function run(): Promise<Figure[]> {
  const installation = install({ units: 1 });
  const [world, head] = [new World(installation), new SensorHead(installation, 0)];
  const people = [-1, 1].map((side) => new Person(installation, [0.7 * side, 0, -0.5]));
  for (let leg = 0; leg < 10; leg++)
    for (const [i, person] of people.entries())
      person.act({ do: 'walk', point: [(leg + i) % 2 ? 0.3 : -0.6, 0, i ? -1.2 : -0.4] }, 0);
  const simulated: number[] = [];
  const frames = Array.from({ length: EMPTY_FRAMES + PLAYED_FRAMES }, (_, index) => {
    const time = index * FRAME_PERIOD;
    if (index >= EMPTY_FRAMES)
      world.apply({ type: 'people', time, people: people.map((person) => person.stateAt(time)) });
    const start = processorMs();
    const frame = { ...head.frame(world, time, ['depth', 'infrared']) } as PerceptionFrame;
    simulated.push(processorMs() - start);
    return frame;
  });
  const figure = (name: string, times: number[], goal = ''): Figure => {
    const warm = times.slice(WARM_UP_FRAMES);
    return {
      name,
      value: median(warm),
      unit: 'ms',
      note: `median; 90th percentile ${quantile(warm, 0.9).toFixed(1)} ms${goal}`,
    };
  };
  const timed = (wantsParticles: boolean): number[] => {
    const perception = new Perception(trueRig(installation).sensors[0]);
    return frames.map((frame) => {
      const start = processorMs();
      perception.observe(frame, wantsParticles);
      return processorMs() - start;
    });
  };
  return [
    figure('all of perception', timed(true), '; goal 11.1 ms'),
    figure('without flow and particles', timed(false)),
    figure('simulating the frame', simulated),
  ];
}
