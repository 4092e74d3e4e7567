import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../../shared/devices/clock.js';
import {
  checkStreams,
  type Sensor,
  type SensorFrame,
  type SensorInfo,
  type Stream,
  wantsPictures,
} from '../../shared/devices/sensor.js';
import { SENSOR_PROFILES } from '../optics/sensor-profiles.js';
import type { World } from '../world/world.js';
import { factoryData } from './factory-data.js';
import { FRAME_PERIOD, SensorHead } from './sensor-head.js';

/** A sensor in the simulated room, at 30 frames a second. */
export class SimulatedSensor implements Sensor {
  readonly info: SensorInfo;
  private head: SensorHead;
  private streams: Stream[] = [];
  private lastFrame = Number.NEGATIVE_INFINITY;
  /** Real sensors do not tick together. */
  private readonly phase: number;

  constructor(
    private readonly world: World,
    private readonly unit: number,
    private readonly clock: Clock,
  ) {
    const { sensor } = world.installation.units[unit];
    this.info = factoryData(sensor);
    this.head = new SensorHead(world.installation, unit);
    this.phase = (sensor.seed % 1000) / 1000;
  }

  async start(streams: Stream[]): Promise<void> {
    checkStreams(this.info, streams);
    await this.holdExposure(null);
    this.streams = streams;
    // Casting the rays now keeps that pause out of the first frame.
    if (streams.includes('depth') || streams.includes('infrared')) void this.currentHead().depth;
    if (wantsPictures(streams)) await this.currentHead().prepareColor(() => setImmediate());
  }

  async read(): Promise<SensorFrame> {
    if (this.streams.length === 0) throw new Error('The sensor is not started.');
    const index = Math.max(this.lastFrame + 1, Math.floor(this.clock.now() / FRAME_PERIOD - this.phase));
    this.lastFrame = index;
    const time = (index + this.phase) * FRAME_PERIOD;
    do await this.clock.sleep(time - this.clock.now());
    while (this.clock.now() < time);
    // News of the world that is already in a socket belongs in this frame.
    await setImmediate();
    return this.currentHead().frame(this.world, time, this.streams);
  }

  async holdExposure(seconds: number | null): Promise<boolean> {
    const { kind } = this.world.installation.units[this.unit].sensor;
    if (!SENSOR_PROFILES[kind].canHoldExposure || !wantsPictures(this.streams)) return false;
    this.currentHead().color.heldExposure = seconds;
    return seconds !== null;
  }

  async close(): Promise<void> {
    this.streams = [];
  }

  private currentHead(): SensorHead {
    if (this.head.installation !== this.world.installation)
      this.head = new SensorHead(this.world.installation, this.unit);
    return this.head;
  }
}
