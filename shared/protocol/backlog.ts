/**
 * Tells a sender when what it sends has begun to queue. A socket's own count cannot, because the system and the
 * network hide seconds of data from it. Pings can: they wait in the same queues, and echo the sender's time.
 */
export class Backlog {
  private lastSent = Number.NEGATIVE_INFINITY;
  private heard = Number.NEGATIVE_INFINITY;
  /** The least that an echo has taken, which is the path without queues. */
  private quickest = Number.POSITIVE_INFINITY;

  /** `allowed` is how many seconds of queue are put up with. */
  constructor(private readonly allowed: number) {}

  sent(now: number): void {
    this.lastSent = now;
  }

  /** The peer has all that was sent up to `time`. */
  echoed(time: number, now: number): void {
    this.heard = time;
    this.quickest = Math.min(this.quickest, now - time);
  }

  /** Never for a peer that does not echo, nor once everything has arrived. */
  isFull(now: number): boolean {
    return this.lastSent > this.heard && now - this.heard > this.quickest + this.allowed;
  }
}
