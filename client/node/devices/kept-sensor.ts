import type { Clock } from '../../../shared/devices/clock.js';
import {
  checkStreams,
  type Sensor,
  type SensorFrame,
  type SensorInfo,
  type Stream,
} from '../../../shared/devices/sensor.js';
import { guardSensor } from '../drivers/guard.js';
import { Keeper, type Opener } from './keeper.js';

export type SensorOpener = Opener<Sensor>;

/** A sensor that reopens by itself. While it is away every call fails with the reason, and afterwards it must be started again. */
export class KeptSensor implements Sensor {
  readonly keeper: Keeper<Sensor>;
  lastCorruption: { defect: string; time: number } | null = null;
  /** Its depth has not changed since it was opened. */
  isStill = false;
  private lastOpened: Sensor | null = null;
  private started: Sensor | null = null;

  constructor(open: SensorOpener, clock: Clock) {
    this.keeper = new Keeper(async (onLost) => {
      const sensor = guardSensor(await open(onLost), {
        onCorrupt: (defect) => {
          this.lastCorruption = { defect, time: clock.now() };
        },
        onStill: (isStill) => {
          this.isStill = isStill;
        },
      });
      // Some libraries open a sensor that is not there, so only a frame proves it.
      try {
        await sensor.start(['depth']);
        await sensor.read();
      } catch (error) {
        await sensor.close();
        throw error;
      }
      this.lastOpened = sensor;
      return sensor;
    }, clock);
  }

  /** Null until it has been open once. */
  get knownInfo(): SensorInfo | null {
    return this.lastOpened?.info ?? null;
  }

  get info(): SensorInfo {
    return this.knownInfo ?? this.keeper.require().info;
  }

  async start(streams: Stream[]): Promise<void> {
    const sensor = this.keeper.require();
    checkStreams(sensor.info, streams);
    await this.watching(sensor, sensor.start(streams));
    this.started = sensor;
  }

  async read(): Promise<SensorFrame> {
    const sensor = this.keeper.require();
    if (sensor !== this.started) throw new Error(`It was reopened. ${this.keeper.fault?.message ?? ''}`);
    return this.watching(sensor, sensor.read());
  }

  async holdExposure(seconds: number | null): Promise<boolean> {
    const sensor = this.keeper.require();
    return sensor.holdExposure ? this.watching(sensor, sensor.holdExposure(seconds)) : false;
  }

  close(): Promise<void> {
    return this.keeper.close();
  }

  private watching<T>(sensor: Sensor, work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) => {
      this.keeper.fail(sensor, error);
      throw error;
    });
  }
}
