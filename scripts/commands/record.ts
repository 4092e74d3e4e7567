import { recordSensor } from '../../client/node/recording/recorder.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { type OutputOptions, printResult, say } from '../terminal.js';
import { openSensor } from './unit.js';

export interface RecordOptions extends OutputOptions {
  sensor: string;
  out: string;
  seconds?: number;
}

/** Records what perception works from: depth, and infrared and joints where the sensor has them. */
export async function record({ out, seconds = Number.POSITIVE_INFINITY, ...options }: RecordOptions): Promise<void> {
  let failure: Error | undefined;
  let isStopped = false;
  const sensor = await recordSensor(await openSensor(options.sensor), out, (error) => {
    failure = error;
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => (isStopped = true));
  try {
    await sensor.start(sensor.info.streams.includes('infrared') ? ['depth', 'infrared'] : ['depth']);
    say(`Recording ${sensor.info.product} to ${out}. Ctrl-C stops it.`);
    for (const end = clock.now() + seconds; clock.now() < end && !isStopped && !failure; ) await sensor.read();
  } finally {
    await sensor.close();
  }
  if (failure) throw failure;
  const { written, dropped } = sensor.counts;
  printResult(
    options,
    { file: out, frames: written, dropped },
    `Wrote ${written} frames to ${out}${dropped ? `; the disk was too slow for ${dropped} more` : ''}.`,
  );
  // A driver may keep the process alive after it is closed.
  process.stdout.write('', () => process.exit(0));
}
