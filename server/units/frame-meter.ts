const WINDOW_SECONDS = 2;

/** The rate and the delay of one sensor's observations over the last moments. */
export class FrameMeter {
  private readonly arrivals: { at: number; delay: number }[] = [];

  add(time: number, now: number): void {
    this.arrivals.push({ at: now, delay: now - time });
    this.forget(now);
  }

  /** The delay is null when nothing has arrived. */
  read(now: number): { rate: number; delay: number | null } {
    this.forget(now);
    const { length } = this.arrivals;
    const total = this.arrivals.reduce((sum, { delay }) => sum + delay, 0);
    return { rate: length / WINDOW_SECONDS, delay: length > 0 ? total / length : null };
  }

  private forget(now: number): void {
    while (this.arrivals.length > 0 && now - this.arrivals[0].at > WINDOW_SECONDS) this.arrivals.shift();
  }
}
