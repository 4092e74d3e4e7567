import type { Clock } from '../../shared/devices/clock.js';
import type { SelfReport } from '../../shared/protocol/health.js';
import type { Percepts } from '../../shared/protocol/observation.js';
import type { Uplink } from '../../shared/protocol/uplink.js';

const REPORT_INTERVAL_MS = 500;
/** A few old frames really are old, because this process was held up. More of them mean a wrong clock. */
const WRONG_STAMP = { seconds: 2, frames: 5 };
const RECENT_FRAMES = 100;

/** Sends the master what a unit's sensors see, as fast as the network takes it, and says how that is going. */
export class ObservationSender {
  private readonly timer: NodeJS.Timeout;
  private readonly sentContacts = new Map<string, string>();
  private readonly wrongStampsInARow = new Map<string, number>();
  private drops = 0;
  private dropShare = 0;

  constructor(
    private readonly uplink: Uplink,
    private readonly clock: Clock,
    private readonly pages: () => SelfReport['pages'] = () => [],
  ) {
    this.timer = setInterval(() => this.report(), REPORT_INTERVAL_MS);
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** A head that waits in a queue is worthless when it arrives. Shots, balls, landings and liftings are always sent. */
  send(sensor: string, latency: number, localTime: number, percepts: Percepts): void {
    const { uplink } = this;
    const time = uplink.masterTime(this.believable(sensor, latency, localTime));
    if (!this.isReady) return;
    const contacts = percepts.contacts.map(({ id }) => id).join();
    const isEvent =
      percepts.shots.length > 0 ||
      percepts.balls?.length ||
      percepts.flights?.length ||
      percepts.deadAreas ||
      contacts !== this.sentContacts.get(sensor);
    const { isBehind } = uplink;
    const isDropped = isBehind && !isEvent;
    this.drops += Number(isDropped);
    this.dropShare += (Number(isDropped) - this.dropShare) / RECENT_FRAMES;
    if (isDropped) return;
    this.sentContacts.set(sensor, contacts);
    uplink.send({ type: 'observation', sensor, time, ...percepts });
  }

  sendParticles(sensor: string, particles: Float32Array): void {
    if (this.isReady && !this.uplink.isBehind) this.uplink.send({ type: 'particles', sensor, particles });
  }

  private get isReady(): boolean {
    return this.uplink.connected && this.uplink.sync.sampleCount > 0;
  }

  /** The time of arrival stands in for a stamp that cannot be right. */
  private believable(sensor: string, latency: number, time: number): number {
    const byArrival = this.clock.now() - latency;
    const isWrong = time - byArrival > latency + 0.1 || byArrival - time > WRONG_STAMP.seconds;
    const inARow = isWrong ? (this.wrongStampsInARow.get(sensor) ?? 0) + 1 : 0;
    this.wrongStampsInARow.set(sensor, inARow);
    return isWrong && (time > byArrival || inARow >= WRONG_STAMP.frames) ? byArrival : time;
  }

  private report(): void {
    if (!this.isReady) return;
    const { uplink, drops, dropShare } = this;
    const mistimed = [...this.wrongStampsInARow]
      .filter(([, count]) => count >= WRONG_STAMP.frames)
      .map(([name]) => name);
    const { offset, roundTrip } = uplink.sync;
    uplink.send({ type: 'health', clockOffset: -offset, roundTrip, drops, dropShare, mistimed, pages: this.pages() });
  }
}
