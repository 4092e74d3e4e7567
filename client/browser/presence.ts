/** The master reports four times a second, so this much silence means that it is gone. */
const SILENCE_SECONDS = 2;
const FADE_SECONDS = 0.8;
/** Longer between two frames is this page's own stall, during which it could hear nothing. */
const MAX_STEP_SECONDS = 0.25;

/** Fades out when the master falls silent, and back in when it returns. A page's own link is only to its unit. */
export class Presence {
  /** From 0 to 1. */
  level = 1;
  private silence = 0;
  private lastTime: number | null = null;

  hear(): void {
    this.silence = 0;
  }

  advance(localTime: number, isConnected: boolean): void {
    const step = Math.min(MAX_STEP_SECONDS, localTime - (this.lastTime ?? localTime));
    this.lastTime = localTime;
    this.silence += step;
    const direction = isConnected && this.silence < SILENCE_SECONDS ? 1 : -1;
    this.level = Math.min(1, Math.max(0, this.level + (direction * step) / FADE_SECONDS));
  }
}
