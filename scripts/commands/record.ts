import { guardSensor } from '../../client/node/drivers/guard.js';
import { MasterClient } from '../../client/node/master/master-client.js';
import { recordSensor } from '../../client/node/recording/recorder.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { sensorOpener } from '../devices.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface RecordOptions extends OutputOptions {
  sensor: string;
  /** For a simulated sensor. */
  master: URL;
  out: string;
  seconds?: number;
}

/** A sensor that is not there is no bug. */
function asInputError(error: unknown): never {
  throw new InputError(messageOf(error));
}

/** Records what perception works from: depth, and infrared and joints where the sensor has them. */
export async function record({ out, seconds = Number.POSITIVE_INFINITY, ...options }: RecordOptions): Promise<void> {
  let failure: Error | undefined;
  let isStopped = false;
  const open = sensorOpener(options.sensor, { master: new MasterClient(options.master) });
  const sensor = await recordSensor(guardSensor(await open(() => {}).catch(asInputError)), out, (error) => {
    failure = error;
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => (isStopped = true));
  try {
    await sensor.start(sensor.info.streams.includes('infrared') ? ['depth', 'infrared'] : ['depth']);
    say(`Recording ${sensor.info.product} to ${out}. Ctrl-C stops it.`);
    for (const end = clock.now() + seconds; clock.now() < end && !isStopped && !failure; ) await sensor.read();
  } catch (error) {
    asInputError(error);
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
  // A simulated sensor’s socket keeps the process alive.
  process.stdout.write('', () => process.exit(0));
}
