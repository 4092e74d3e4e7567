import type { SensorFrame } from '../../../shared/devices/sensor.js';

const SILENCE_TIMEOUT_MS = 5000;

/** Turns a driver that pushes frames into `Sensor.read`: the newest frame wins, and nothing queues. */
export class NewestFrame {
  private unread: (() => SensorFrame) | null = null;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly product: string) {}

  /** `convert` runs only if the frame is read. */
  offer(convert: () => SensorFrame): void {
    this.unread = convert;
    for (const wake of this.waiting) wake();
  }

  discard(): void {
    this.unread = null;
  }

  async read(): Promise<SensorFrame> {
    while (!this.unread) await this.nextOffer();
    const convert = this.unread;
    this.unread = null;
    return convert();
  }

  private nextOffer(): Promise<void> {
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(() => {
        this.waiting.delete(wake);
        reject(
          new Error(
            `${this.product} has sent no frame for ${SILENCE_TIMEOUT_MS / 1000} seconds. Check its cable and its power supply.`,
          ),
        );
      }, SILENCE_TIMEOUT_MS);
      this.waiting.add(wake);
    });
  }
}
