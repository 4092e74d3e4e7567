import { frameDefect } from '../../../shared/devices/frame-defects.js';
import type { Sensor, Stream } from '../../../shared/devices/sensor.js';
import { FreezeWatch } from './freeze-watch.js';
import { within } from './patience.js';

const PATIENCE_SECONDS = { start: 30, firstFrame: 10, frame: 3 };
const MAX_CORRUPT_IN_A_ROW = 30;

export interface SensorWatchers {
  onCorrupt?(defect: string): void;
  /** Whether its depth stands still, and has not been live since it was opened. Opening it yet again would not help. */
  onStill?(isStill: boolean): void;
}

/**
 * The same sensor, which now fails instead of falling silent or freezing, and drops corrupt frames. Pictures are left to
 * the capture, which shows a pattern again when its picture was spoilt.
 */
export function guardSensor(sensor: Sensor, { onCorrupt, onStill }: SensorWatchers = {}): Sensor {
  const { product } = sensor.info;
  let checked: Stream[] = [];
  let patience = PATIENCE_SECONDS.firstFrame;
  const freezeWatch = new FreezeWatch();
  const checkAlive = (depthMm: Uint16Array, time: number): void => {
    const liveness = freezeWatch.judge(depthMm, time);
    if (liveness === 'frozen') throw new Error(`The ${product} has frozen: it sends one depth image over and over.`);
    onStill?.(liveness === 'still');
  };
  return {
    get info() {
      return sensor.info;
    },
    start(streams) {
      checked = streams.filter((stream) => stream === 'depth' || stream === 'infrared');
      patience = PATIENCE_SECONDS.firstFrame;
      return within(PATIENCE_SECONDS.start, sensor.start(streams), `The ${product} does not start its streams.`);
    },
    async read() {
      for (let corrupt = 1; ; corrupt++) {
        const frame = await within(
          patience,
          sensor.read(),
          `The ${product} sends no frames. Check its cable and power.`,
        );
        patience = PATIENCE_SECONDS.frame;
        const defect = frameDefect(frame, sensor.info.model, checked);
        if (!defect && frame.depthMm) checkAlive(frame.depthMm, frame.time);
        if (!defect) return frame;
        if (corrupt === MAX_CORRUPT_IN_A_ROW) throw new Error(`Every frame of the ${product} is corrupt: ${defect}.`);
        onCorrupt?.(defect);
      }
    },
    async holdExposure(seconds) {
      patience = PATIENCE_SECONDS.firstFrame;
      const held = sensor.holdExposure?.(seconds) ?? Promise.resolve(false);
      return within(PATIENCE_SECONDS.start, held, `The ${product} does not set its exposure.`);
    },
    close: () => sensor.close(),
  };
}
