import { encodeFrame } from '../../client/node/recording/format.js';
import { tapSensor } from '../../client/node/recording/recorder.js';
import type { Sensor, SensorFrame, SensorInfo } from '../../shared/devices/sensor.js';

const RECENT_SECONDS = 1.2;

/** Keeps the moments that matter of what a sensor saw, since all of it would take gigabytes. It never keeps colour. */
export class Tape {
  info: SensorInfo | null = null;
  /** As chunks of a recording. */
  readonly frames: Buffer[] = [];
  private recent: SensorFrame[] = [];

  constructor(private readonly withInfrared: boolean) {}

  listenTo(sensor: Sensor): Sensor {
    return tapSensor(sensor, (frame) => {
      this.info = sensor.info;
      if (!frame.depthMm) return;
      const { time, gravity, skeletons } = frame;
      // Copies, since the frame's buffers go on to another thread.
      const [depthMm, infrared] = [frame.depthMm.slice(), this.withInfrared ? frame.infrared?.slice() : undefined];
      this.recent = this.recent.filter((each) => each.time > time - RECENT_SECONDS);
      this.recent.push({ time, depthMm, infrared, gravity, skeletons });
    });
  }

  keepRecent(): void {
    this.frames.push(...this.recent.splice(0).map(encodeFrame));
  }
}
