import { scanRoom } from '../../client/node/capture/scan.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Sensor, Stream } from '../../shared/devices/sensor.js';
import { type Lens, unproject } from '../../shared/geometry/lens.js';
import { degrees } from '../../shared/math/scalar.js';
import { median } from '../../shared/math/statistics.js';
import { say } from '../terminal.js';
import type { SensorFigures } from './figures.js';

const WATCH_SECONDS = 3;
const ADVICE_SECONDS = 180;

function fieldOfView(lens: Lens): [across: number, down: number] {
  const { width, height, cx, cy } = lens;
  const angle = (axis: 0 | 1, u: number, v: number): number => degrees(Math.atan(unproject(lens, u, v)?.[axis] ?? 0));
  return [angle(0, width - 0.5, cy) - angle(0, -0.5, cy), angle(1, cx, height - 0.5) - angle(1, cx, -0.5)];
}

/** Gives the owner time to do what the driver asks, such as the walk that reveals a Kinect v2's lenses. */
export async function heedAdvice(sensor: Sensor): Promise<void> {
  if (!sensor.info.advice) return;
  say(`${sensor.info.advice} The test waits up to ${ADVICE_SECONDS / 60} minutes for that.`);
  await sensor.start(['depth']);
  for (const end = clock.now() + ADVICE_SECONDS; sensor.info.advice && clock.now() < end; ) await sensor.read();
}

/** Watches the empty room for a few seconds, with the streams of play. */
export async function measureSensor(sensor: Sensor): Promise<SensorFigures> {
  const { product, model, streams } = sensor.info;
  await sensor.start((['depth', 'infrared'] as Stream[]).filter((stream) => streams.includes(stream)));
  const { depth, noise } = await scanRoom(sensor);
  const times = [(await sensor.read()).time];
  while (times[times.length - 1] < times[0] + WATCH_SECONDS) times.push((await sensor.read()).time);
  const readings = depth.filter(Boolean);
  return {
    product,
    model,
    fieldOfViewDegrees: fieldOfView(model.depthLens),
    framesPerSecond: (times.length - 1) / (times[times.length - 1] - times[0]),
    longestGapMs: 1000 * Math.max(...times.slice(1).map((time, i) => time - times[i])),
    readingShare: readings.length / depth.length,
    noiseMm: 1000 * median(noise.filter((_, i) => depth[i] > 0)) || 0,
    distance: median(readings) || 0,
  };
}
