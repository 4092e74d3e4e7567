import { median, sum } from '../../../shared/math/statistics.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import { SENSOR_KINDS } from '../../../simulator/optics/true-devices.js';
import { flowPairs } from '../../../tests/harness/flow-truth.js';
import { compared, type Figure, runPeer, timingOf } from '../../../tests/harness/measure.js';

const PAIRS = 20;

/** Time and end-point error on two moving bodies, beside the best setting of OpenCV's DIS on the same simulated frames. */
export async function run(): Promise<Figure[]> {
  return SENSOR_KINDS.flatMap((sensor): Figure[] => {
    const installation = install({ sensor, units: 1 });
    const { width, height } = installation.units[0].sensor.depth;
    const pairs = flowPairs(installation, PAIRS).filter(({ samples }) => samples.length > 0);
    const samples = pairs.flatMap((pair) => pair.samples);
    const score = (name: string, flows: Vec2[], note = ''): Figure & { value: number } => {
      const errors = flows.map(([x, y], k) => Math.hypot(x - samples[k].truth[0], y - samples[k].truth[1]));
      return {
        name: `${sensor}: ${name}`,
        value: sum(errors) / errors.length,
        unit: 'px',
        note: `mean; median ${median(errors).toFixed(2)} px${note}`,
      };
    };
    const peer = runPeer<Record<string, { flows: Vec2[]; timesMs: number[] }>>('dis_flow.py', {
      width,
      height,
      pairs: pairs.map(({ frames, samples: own }) => ({
        frames: frames.map(({ buffer }) => Buffer.from(buffer).toString('base64')),
        pixels: own.map(({ pixel }) => pixel),
      })),
    });
    const [best] = Object.entries(peer ?? {})
      .map(([setting, { flows }]) => score('OpenCV DIS', flows, `; ${setting}`))
      .sort((a, b) => a.value - b.value);
    const fast = peer && timingOf(peer['fast, raw'].timesMs);
    return [
      compared(`${sensor}: time`, timingOf(pairs.map(({ ms }) => ms)), 'OpenCV DIS fast', fast, 'goal 1x'),
      score(
        'Roomlight',
        samples.map(({ found }) => found),
      ),
      best ?? { name: `${sensor}: OpenCV DIS`, value: 'not run', note: 'needs python3-opencv' },
      score(
        'no flow at all',
        samples.map(() => [0, 0]),
      ),
    ];
  });
}
