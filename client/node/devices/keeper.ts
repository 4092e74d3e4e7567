import type { Clock } from '../../../shared/devices/clock.js';
import { exitStatusOf, messageOf } from '../../../shared/errors.js';

/** Opens a device, which later tells `onLost` if it fails while nobody is asking it for anything. */
export type Opener<Device> = (onLost: (error: unknown) => void) => Promise<Device>;

const RETRY_SECONDS = { first: 0.25, longest: 5 };
/** A device that fails sooner than this after opening is retried ever more slowly. */
const STEADY_SECONDS = 30;

/** Keeps one device open: whenever it is missing or fails, it is closed and opened again. */
export class Keeper<Device extends { close(): Promise<void> }> {
  device: Device | null = null;
  /** Why it is not open, or was last not. */
  fault: { message: string; endedAt: number | null } | null = null;
  /** Rejects only for a wrong call, such as a driver that is not installed, which waiting would not mend. */
  readonly firstTry: Promise<void>;
  private lose: (error: unknown) => void = () => {};
  private closing: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly open: Opener<Device>,
    private readonly clock: Clock,
  ) {
    this.firstTry = new Promise((resolve, reject) => {
      void this.keep((error) => (exitStatusOf(error) === 2 ? reject(error) : resolve()));
    });
  }

  /** The device, or its fault as an error. */
  require(): Device {
    if (!this.device) throw new Error(this.fault?.message ?? 'It is not open yet.');
    return this.device;
  }

  /** Gives up on this device, unless it has been replaced already. */
  fail(device: Device, error: unknown): void {
    if (device === this.device) this.lose(error);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.lose(new Error('It is closed.'));
    await this.closing;
  }

  private async keep(onTried: (error?: unknown) => void): Promise<void> {
    for (let wait = RETRY_SECONDS.first; !this.isClosed; wait = Math.min(RETRY_SECONDS.longest, 2 * wait)) {
      const startedAt = this.clock.now();
      try {
        await this.holdUntilLost(onTried);
        if (this.clock.now() - startedAt > STEADY_SECONDS) wait = RETRY_SECONDS.first;
      } catch (error) {
        this.fault = { message: messageOf(error), endedAt: null };
        onTried(error);
      }
      if (!this.isClosed) await this.clock.sleep(wait);
    }
  }

  private async holdUntilLost(onOpened: () => void): Promise<void> {
    const lostWhileOpening: unknown[] = [];
    let onLost = (error: unknown): void => void lostWhileOpening.push(error);
    const device = await this.open((error) => onLost(error));
    this.device = device;
    if (this.fault) this.fault.endedAt = this.clock.now();
    await new Promise<void>((resolve) => {
      this.lose = onLost = (error) => {
        if (this.device !== device) return;
        this.lose = onLost = () => {};
        this.device = null;
        this.fault = { message: messageOf(error), endedAt: null };
        this.closing = Promise.allSettled([device.close()]).then(() => resolve());
      };
      if (this.isClosed || lostWhileOpening.length > 0) this.lose(lostWhileOpening[0]);
      onOpened();
    });
  }
}
