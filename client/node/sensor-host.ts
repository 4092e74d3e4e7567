import { type Remote, transfer } from 'comlink';
import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import { colorOnDepthGrid } from '../../shared/devices/color-mapping.js';
import type { Scan } from '../../shared/devices/scan.js';
import type { Stream } from '../../shared/devices/sensor.js';
import { messageOf } from '../../shared/errors.js';
import type { Percepts } from '../../shared/protocol/observation.js';
import type { RigSensor } from '../../shared/rig/rig.js';
import { thinDepth } from './capture/glance.js';
import { scanRoom } from './capture/scan.js';
import { StripeCamera } from './capture/stripe-camera.js';
import { Viewfinder } from './capture/viewfinder.js';
import { haveSameSize } from './devices/faults.js';
import type { KeptSensor } from './devices/kept-sensor.js';
import type { PerceptionFrame } from './perception/perception.js';
import type { UnitWork } from './unit-worker.js';

export interface SensorHostOptions {
  name: string;
  unit: string;
  sensor: KeptSensor;
  work: Remote<UnitWork>;
  clock: Clock;
  log: Logger;
  wantsParticles?(): boolean;
  /** `time` is when the light reached the sensor, on `clock`. */
  onPercepts(time: number, percepts: Percepts): void;
  /** They take longer to make than all the rest, so they follow their frame's percepts. */
  onParticles?(particles: Float32Array): void;
}

/** Between tries while the sensor is away, and between frames while it has no place in the room. */
const IDLE_SECONDS = 0.25;

/** Gives one sensor its two jobs in turn: capturing for a calibration, and watching players. */
export class SensorHost {
  readonly viewfinder: Viewfinder;
  private stripeCamera: StripeCamera | null = null;
  /** What `photograph` needs of the capture in progress. */
  private scanned = { depth: new Float32Array() as Float32Array, givesColor: false };
  private calibration: RigSensor | null = null;
  /** Rises whenever the job changes, which ends the loop of the job before. */
  private job = 0;
  private isStopped = false;
  private watching: Promise<unknown> = Promise.resolve();

  private readonly glancers: ((depthMm: Uint16Array) => void)[] = [];

  constructor(private readonly options: SensorHostOptions) {
    this.viewfinder = new Viewfinder(options.clock);
    this.restartWatching();
  }

  get stripes(): StripeCamera {
    if (!this.stripeCamera) throw new Error(`Sensor ${this.options.name} is not capturing.`);
    return this.stripeCamera;
  }

  /** Stops watching players, scans the room, and leaves the colour camera ready for stripes. */
  scan(): Promise<Scan> {
    const { name, unit, sensor, work } = this.options;
    this.stripeCamera = new StripeCamera(sensor);
    return this.inTurn(async () => {
      const { streams, model } = sensor.info;
      await sensor.start(streams.includes('color') ? ['depth', 'color'] : ['depth']);
      const scan = await scanRoom(sensor);
      await work.keepScan({ name, unit, model, scan });
      if (streams.includes('luma')) await sensor.start(['luma']);
      this.scanned = { depth: scan.depth, givesColor: !streams.includes('luma') };
      return scan;
    });
  }

  /** The first colour frame from `notBefore` on, as RGB on the grid of the scan. */
  async photograph(notBefore: number): Promise<Uint8Array> {
    const { name, sensor } = this.options;
    if (!this.stripeCamera) throw new Error(`Sensor ${name} is not capturing.`);
    if (!this.scanned.givesColor) await this.inTurn(() => sensor.start(['depth', 'color']));
    this.scanned.givesColor = true;
    let frame = await sensor.read();
    while (frame.time < notBefore) frame = await sensor.read();
    if (!frame.color) throw new Error(`${sensor.info.product} gave no colour image, and calibration needs one.`);
    return colorOnDepthGrid(sensor.info.model, this.scanned.depth, frame.color);
  }

  /** A thinned copy of the next depth frame that is read outside a capture. */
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

  stop(): void {
    this.isStopped = true;
  }

  /** Watching waits for this step even if its capture is given up, since the step would switch the streams under it. */
  private inTurn<T>(step: () => Promise<T>): Promise<T> {
    const done = this.stopWatching().then(step);
    this.watching = done.catch(() => {});
    return done;
  }

  private stopWatching(): Promise<unknown> {
    this.job++;
    return this.watching;
  }

  private restartWatching(): void {
    const stopped = this.stopWatching();
    const { job, calibration } = this;
    this.watching = stopped.then(() => this.watch(job, calibration));
  }

  /** A sensor with no place in the room is read too, slowly: it stays warm, and its loss is noticed at once. */
  private async watch(job: number, calibration: RigSensor | null): Promise<void> {
    const { name, sensor, work, clock, log } = this.options;
    const isCurrent = (): boolean => job === this.job && !this.isStopped;
    // What perception knows of the empty room outlasts an unplugging.
    let isPerceiving = false;
    while (isCurrent()) {
      try {
        const { streams, model } = sensor.info;
        const placed = calibration && haveSameSize(calibration.model.depthLens, model.depthLens) ? calibration : null;
        const usual: Stream[] = placed && streams.includes('infrared') ? ['depth', 'infrared'] : ['depth'];
        const running = this.viewfinder.streams(usual, sensor.info);
        await sensor.start(running);
        if (placed && !isPerceiving) await work.startPerception(placed);
        isPerceiving ||= placed !== null;
        while (isCurrent() && this.viewfinder.streams(usual, sensor.info).join() === running.join()) {
          const frame = await sensor.read();
          this.viewfinder.offer(frame, sensor.info);
          const { time, depthMm, infrared, skeletons } = frame;
          if (!depthMm) continue;
          for (const glancer of this.glancers.splice(0)) glancer(depthMm);
          if (!placed) {
            await clock.sleep(IDLE_SECONDS);
            continue;
          }
          await this.perceive({ time, depthMm, infrared, skeletons }).catch((error: unknown) => {
            log.error(`Tracking with sensor ${name} failed, and will start afresh: ${messageOf(error)}`);
            isPerceiving = false;
            throw error;
          });
        }
      } catch {
        // The sensor reports its own faults, and reopens by itself.
        if (isCurrent()) await clock.sleep(IDLE_SECONDS);
      }
    }
  }

  private async perceive(frame: PerceptionFrame): Promise<void> {
    const { name, sensor, work, onPercepts, onParticles, wantsParticles } = this.options;
    const buffers = [frame.depthMm, frame.infrared].flatMap((image) =>
      image && image.byteLength === image.buffer.byteLength ? [image.buffer as ArrayBuffer] : [],
    );
    const percepts = await work.react(name, transfer(frame, buffers));
    if (percepts) onPercepts(frame.time - sensor.info.latency, percepts);
    const particles = await work.catchUp(name, wantsParticles?.() ?? false);
    if (particles) onParticles?.(particles);
  }
}
