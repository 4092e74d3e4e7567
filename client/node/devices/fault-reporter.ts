import type { Logger } from 'pino';
import { describeFault } from '../../../shared/protocol/faults.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { Uplink } from '../../../shared/protocol/uplink.js';
import type { UnitDevices } from './unit-devices.js';

const INTERVAL_MS = 100;

/** Keeps the log and the master told of a unit's devices: which there are, and what is wrong with them. */
export class FaultReporter {
  private readonly timer: NodeJS.Timeout;
  private signature: string;
  private logged: string[] = [];
  private sent = '';

  constructor(
    private readonly devices: UnitDevices,
    private readonly uplink: Uplink,
    private readonly feed: Feed,
    private readonly log: Logger,
  ) {
    this.signature = devices.signature;
    this.timer = setInterval(() => this.report(), INTERVAL_MS);
  }

  get outages(): string[] {
    return this.devices
      .faults(null)
      .filter(({ state }) => state === 'down')
      .map(describeFault);
  }

  /** Call on joining, since a master knows nothing from before. */
  reportAfresh(): void {
    this.sent = '';
    this.report();
  }

  close(): void {
    clearInterval(this.timer);
  }

  private report(): void {
    const { devices, uplink, log } = this;
    const faults = devices.faults(this.feed.stage?.rig ?? null);
    const lines = faults.map(describeFault);
    for (const [i, line] of lines.entries())
      if (!this.logged.includes(line)) log[faults[i].state === 'down' ? 'error' : 'warn'](line);
    this.logged = lines;
    if (devices.signature !== this.signature) {
      this.signature = devices.signature;
      uplink.rejoin();
    } else if (uplink.connected && JSON.stringify(faults) !== this.sent) {
      this.sent = JSON.stringify(faults);
      uplink.send({ type: 'faults', faults });
    }
  }
}
