import { maxBy } from '../math/statistics.js';

const WINDOW = 24;

/** Estimates a remote clock from round trips. The quickest recent one was delayed least, so it is trusted (Cristian 1989). */
export class ClockSync {
  /** Remote time minus local time. */
  offset = 0;
  roundTrip = Number.POSITIVE_INFINITY;
  private samples: { offset: number; roundTrip: number }[] = [];

  get sampleCount(): number {
    return this.samples.length;
  }

  add(sent: number, remoteTime: number, received: number): void {
    const sample = { offset: remoteTime - (sent + received) / 2, roundTrip: received - sent };
    // Each sample bounds the offset. One that cannot hold together with the newest is from before a clock jumped.
    const agrees = (old: typeof sample): boolean =>
      Math.abs(old.offset - sample.offset) <= (old.roundTrip + sample.roundTrip) / 2 + 0.002;
    this.samples = [...this.samples.filter(agrees), sample].slice(-WINDOW);
    Object.assign(
      this,
      maxBy(this.samples, ({ roundTrip }) => -roundTrip),
    );
  }

  reset(): void {
    this.samples = [];
  }
}
