export interface Rate {
  perSecond: number;
  /** How many may come at once, as they do after a stall. */
  burst: number;
}

/** A token bucket. */
export class Allowance {
  private left: number;
  private updated = performance.now();

  constructor(private readonly rate: Rate) {
    this.left = rate.burst;
  }

  take(): boolean {
    const now = performance.now();
    this.left = Math.min(this.rate.burst, this.left + (this.rate.perSecond * (now - this.updated)) / 1000);
    this.updated = now;
    if (this.left < 1) return false;
    this.left--;
    return true;
  }
}
