import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { finished } from 'node:stream/promises';
import type { Sensor, SensorFrame } from '../../../shared/devices/sensor.js';
import { InputError, messageOf } from '../../../shared/errors.js';
import { encodeFrame, encodeHeader } from './format.js';

/** A disk that falls this far behind loses frames, so that the sensor never waits for it. */
const MAX_BACKLOG_BYTES = 64 * 1024 * 1024;

export interface RecordedSensor extends Sensor {
  readonly counts: { written: number; dropped: number };
}

/** The same sensor, which shows each frame to `listen` before its reader gets it. */
export function tapSensor(sensor: Sensor, listen: (frame: SensorFrame) => void): Sensor {
  return {
    get info() {
      return sensor.info;
    },
    start: (streams) => sensor.start(streams),
    async read() {
      const frame = await sensor.read();
      listen(frame);
      return frame;
    },
    holdExposure: async (seconds) => (await sensor.holdExposure?.(seconds)) ?? false,
    close: () => sensor.close(),
  };
}

/** The same sensor, with every frame that is read from it also written to a new file. A failing disk ends only the recording. */
export async function recordSensor(
  sensor: Sensor,
  path: string,
  onError: (error: Error) => void,
): Promise<RecordedSensor> {
  const cannotWrite = (error: unknown): InputError => new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  const file = await mkdir(dirname(path), { recursive: true })
    .then(() => open(path, 'wx'))
    .catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'EEXIST'
        ? new InputError(`${path} exists already. Choose another name.`)
        : cannotWrite(error);
    });
  const stream = file.createWriteStream().on('error', (error) => onError(cannotWrite(error)));
  stream.write(encodeHeader(sensor.info));
  const counts = { written: 0, dropped: 0 };
  const recorded = tapSensor(sensor, (frame) => {
    const hasRoom = stream.writable && stream.writableLength < MAX_BACKLOG_BYTES;
    if (hasRoom) stream.write(encodeFrame(frame));
    counts[hasRoom ? 'written' : 'dropped']++;
  });
  return Object.assign(recorded, {
    counts,
    async close() {
      await finished(stream.end()).catch(() => {});
      await sensor.close();
    },
  });
}
