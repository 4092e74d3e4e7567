import type { Clock } from '../devices/clock.js';
import { Backlog } from './backlog.js';
import { ClockSync } from './clock-sync.js';
import { type Feed, isFeedMessage } from './feed.js';
import { type Downstream, downstreamSchema, type Hello, type Upstream } from './messages.js';
import { decode, REFUSED, refuse, send, type Wire } from './wire.js';

export interface UplinkOptions {
  connect(): Wire;
  hello(): Hello;
  clock: Clock;
  feed: Feed;
  /** Called for every message but pongs, after the feed has taken it in. */
  onMessage?(message: Downstream): void;
  /** `refusal` is the other side's reason, when it gave one. */
  onChange?(connected: boolean, refusal?: string): void;
}

/** Under jitter it takes about this many to find a quick way there and a quick way back. */
export const SETTLING_PINGS = 100;
const PING_INTERVAL = { settling: 0.04, settled: 0.1 };
const UNANSWERED_PINGS_LIMIT = 150;
/** Half of this passes between two pings. */
const ALLOWED_BACKLOG_SECONDS = 0.2;
const RETRY = { first: 0.2, longest: 1 };

/** A connection towards the master that keeps a feed and a clock current, and comes back by itself. */
export class Uplink {
  readonly sync = new ClockSync();
  connected = false;
  private wire: Wire | null = null;
  private backlog = new Backlog(ALLOWED_BACKLOG_SECONDS);
  private heard: number | undefined;
  private closed = false;
  private unansweredPings = 0;
  private awaitsSnapshot = false;
  private retryAfter = RETRY.first;

  constructor(private readonly options: UplinkOptions) {
    this.open();
  }

  masterTime(localTime = this.options.clock.now()): number {
    return localTime + this.sync.offset;
  }

  send(message: Upstream): void {
    if (!this.wire) return;
    send(this.wire, message);
    if (message.type === 'observation') this.backlog.sent(this.options.clock.now());
  }

  /** Whether observations have begun to queue on their way. */
  get isBehind(): boolean {
    return this.backlog.isFull(this.options.clock.now());
  }

  /** Connects anew, because the hello has changed. */
  rejoin(): void {
    const { wire } = this;
    wire?.close();
    if (wire) this.drop(wire);
  }

  close(): void {
    this.closed = true;
    this.wire?.close();
    this.wire = null;
  }

  private open(): void {
    if (this.closed) return;
    const wire = this.options.connect();
    wire.binaryType = 'arraybuffer';
    this.wire = wire;
    this.unansweredPings = 0;
    this.backlog = new Backlog(ALLOWED_BACKLOG_SECONDS);
    this.heard = undefined;
    wire.addEventListener('error', () => {});
    wire.addEventListener('close', ({ code, reason }) => this.drop(wire, code === REFUSED ? reason : undefined));
    wire.addEventListener('open', () => {
      send(wire, this.options.hello());
      send(wire, { type: 'ping', sent: this.options.clock.now() });
    });
    wire.addEventListener('message', ({ data }) => {
      if (wire !== this.wire) return;
      let message: Downstream;
      try {
        message = decode(downstreamSchema, data);
      } catch (error) {
        refuse(wire, error);
        return;
      }
      this.receive(message);
    });
    void this.keepPinging(wire);
  }

  private receive(message: Downstream): void {
    this.unansweredPings = 0;
    if (!this.connected) {
      this.connected = true;
      this.retryAfter = RETRY.first;
      this.options.onChange?.(true);
    }
    if (message.type === 'pong') {
      const now = this.options.clock.now();
      this.sync.add(message.sent, message.time, now);
      this.backlog.echoed(message.sent, now);
      this.heard = message.time;
      return;
    }
    if (message.type === 'snapshot') this.awaitsSnapshot = false;
    if (isFeedMessage(message) && !this.options.feed.apply(message) && !this.awaitsSnapshot) {
      this.awaitsSnapshot = true;
      this.send({ type: 'resync' });
    }
    this.options.onMessage?.(message);
  }

  /** Counting pings instead of seconds keeps a pause of this process from looking like a dead peer. */
  private async keepPinging(wire: Wire): Promise<void> {
    const { clock } = this.options;
    while (wire === this.wire) {
      if (++this.unansweredPings > UNANSWERED_PINGS_LIMIT) {
        wire.close();
        return this.drop(wire);
      }
      send(wire, { type: 'ping', sent: clock.now(), heard: this.heard });
      const isSettling = this.sync.sampleCount < SETTLING_PINGS && this.unansweredPings < 10;
      await clock.sleep(PING_INTERVAL[isSettling ? 'settling' : 'settled']);
    }
  }

  private drop(wire: Wire, refusal?: string): void {
    if (wire !== this.wire) return;
    this.wire = null;
    this.connected = false;
    this.options.onChange?.(false, refusal);
    void this.options.clock.sleep(this.retryAfter).then(() => this.open());
    this.retryAfter = Math.min(RETRY.longest, 2 * this.retryAfter);
  }
}
