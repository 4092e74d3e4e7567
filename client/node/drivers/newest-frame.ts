import type { SensorFrame } from '../../../shared/devices/sensor.js';

/** Turns a device that pushes frames into `Sensor.read`: the newest frame wins, and nothing queues. */
export class NewestFrame {
  private unread: (() => SensorFrame) | null = null;
  private failure: Error | null = new Error('The sensor is not started.');
  private toSkip = 0;
  private readonly waiting: (() => void)[] = [];

  /** Call when the streams start or change. Frames from before are forgotten. */
  start(): void {
    this.unread = this.failure = null;
  }

  /** Forgets the unread frame, and the next `count` that are offered, as while a camera's exposure settles. */
  skip(count: number): void {
    this.unread = null;
    this.toSkip = count;
  }

  /** `convert` runs only if the frame is read. */
  offer(convert: () => SensorFrame): void {
    if (this.toSkip-- > 0) return;
    this.unread = convert;
    this.wake();
  }

  /** Makes every read fail until the next `start`, those that are waiting too. */
  stop(reason = new Error('The sensor is not started.')): void {
    this.failure = reason;
    this.wake();
  }

  async read(): Promise<SensorFrame> {
    for (;;) {
      if (this.failure) throw this.failure;
      const convert = this.unread;
      this.unread = null;
      if (convert) return convert();
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
