import { type Remote, transfer } from 'comlink';
import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import type { Scan } from '../../shared/devices/scan.js';
import type { Sensor } from '../../shared/devices/sensor.js';
import { messageOf } from '../../shared/errors.js';
import type { Percepts } from '../../shared/protocol/observation.js';
import type { RigSensor } from '../../shared/rig/rig.js';
import { thinDepth } from './capture/glance.js';
import { scanRoom } from './capture/scan.js';
import { StripeCamera } from './capture/stripe-camera.js';
import type { UnitWork } from './unit-worker.js';

export interface SensorHostOptions {
  name: string;
  unit: string;
  sensor: Sensor;
  work: Remote<UnitWork>;
  clock: Clock;
  log: Logger;
  wantsParticles?(): boolean;
  /** `time` is when the light reached the sensor, on `clock`. */
  onPercepts(time: number, percepts: Percepts): void;
}

const RETRY_SECONDS = 1;

/** Gives one sensor its two jobs in turn: capturing for a calibration, and watching players. */
export class SensorHost {
  private stripeCamera: StripeCamera | null = null;
  private calibration: RigSensor | null = null;
  /** Rises whenever the job changes, which ends the loop of the job before. */
  private job = 0;
  private watching: Promise<void> = Promise.resolve();

  private readonly glancers: ((depthMm: Uint16Array) => void)[] = [];

  constructor(private readonly options: SensorHostOptions) {}

  get stripes(): StripeCamera {
    if (!this.stripeCamera) throw new Error(`Sensor ${this.options.name} is not capturing.`);
    return this.stripeCamera;
  }

  /** Stops watching players, scans the room, and leaves the colour camera ready for stripes. */
  async scan(): Promise<Scan> {
    const { name, unit, sensor, work } = this.options;
    const { streams, model } = sensor.info;
    this.stripeCamera = new StripeCamera(sensor);
    await this.stopWatching();
    await sensor.start(streams.includes('color') ? ['depth', 'color'] : ['depth']);
    const scan = await scanRoom(sensor);
    await work.keepScan({ name, unit, model, scan });
    if (streams.includes('luma')) await sensor.start(['luma']);
    return scan;
  }

  /** A thinned copy of the next depth frame that is read to watch players. */
  glance(stride: number): Promise<Uint16Array> {
    const { depthLens } = this.options.sensor.info.model;
    return new Promise((resolve) => this.glancers.push((depthMm) => resolve(thinDepth(depthMm, depthLens, stride))));
  }

  /** Where the sensor is, or null if the rig does not have it. */
  place(calibration: RigSensor | null): void {
    if (JSON.stringify(calibration) === JSON.stringify(this.calibration)) return;
    this.calibration = calibration;
    if (!this.stripeCamera) this.restartWatching();
  }

  endCapture(): void {
    if (!this.stripeCamera) return;
    this.stripeCamera = null;
    this.restartWatching();
  }

  async close(): Promise<void> {
    this.job++;
    await this.options.sensor.close();
  }

  private stopWatching(): Promise<void> {
    this.job++;
    return this.watching;
  }

  private restartWatching(): void {
    const stopped = this.stopWatching();
    const { job, calibration } = this;
    if (calibration) this.watching = stopped.then(() => this.watchPlayers(job, calibration));
  }

  private async watchPlayers(job: number, calibration: RigSensor): Promise<void> {
    const { name, sensor, work, clock, log, onPercepts, wantsParticles } = this.options;
    while (job === this.job) {
      try {
        await sensor.start(sensor.info.streams.includes('infrared') ? ['depth', 'infrared'] : ['depth']);
        await work.startPerception(calibration);
        while (job === this.job) {
          const { time, depthMm, infrared, skeletons } = await sensor.read();
          if (!depthMm) continue;
          for (const glancer of this.glancers.splice(0)) glancer(depthMm);
          const buffers = [depthMm, infrared].flatMap((image) =>
            image && image.byteLength === image.buffer.byteLength ? [image.buffer as ArrayBuffer] : [],
          );
          const frame = transfer({ time, depthMm, infrared, skeletons }, buffers);
          const percepts = await work.observe(name, frame, wantsParticles?.() ?? false);
          if (percepts) onPercepts(time - sensor.info.latency, percepts);
        }
      } catch (error) {
        if (job !== this.job) return;
        log.error(`Sensor ${name} failed, and will be restarted: ${messageOf(error)}`);
        await clock.sleep(RETRY_SECONDS);
      }
    }
  }
}
