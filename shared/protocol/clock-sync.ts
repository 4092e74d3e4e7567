const WINDOW = 300;
/** How fast two quartz clocks may part, in seconds a second. */
const DRIFT = 50e-6;
/** Browsers round their clocks. */
const RESOLUTION = 0.001;

/** What one round trip proves of the offset. */
interface Bounds {
  low: number;
  high: number;
  at: number;
}

/**
 * Estimates a remote clock from round trips. Each bounds the offset from both sides, and the estimate is the middle of
 * what all allow (Marzullo 1984). So the quickest way there and the quickest way back need not be of the same trip.
 */
export class ClockSync {
  /** Remote time minus local time. */
  offset = 0;
  /** The quickest recent one. */
  roundTrip = Number.POSITIVE_INFINITY;
  /** The newest first. */
  private samples: Bounds[] = [];

  get sampleCount(): number {
    return this.samples.length;
  }

  add(sent: number, remoteTime: number, received: number): void {
    this.samples.unshift({ low: remoteTime - received, high: remoteTime - sent, at: received });
    let [low, high, kept] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, 0];
    this.roundTrip = Number.POSITIVE_INFINITY;
    for (const sample of this.samples) {
      const slack = RESOLUTION + DRIFT * Math.abs(received - sample.at);
      // A sample that cannot hold together with the newer ones is from before a clock jumped.
      if (kept === WINDOW || sample.low - slack > high || sample.high + slack < low) break;
      low = Math.max(low, sample.low - slack);
      high = Math.min(high, sample.high + slack);
      this.roundTrip = Math.min(this.roundTrip, sample.high - sample.low);
      kept++;
    }
    this.samples.length = kept;
    this.offset = (low + high) / 2;
  }
}
