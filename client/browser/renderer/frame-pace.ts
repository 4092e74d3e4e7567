import { median, sum } from '../../../shared/math/statistics.js';

/** The shares of the usual resolution. Each has about two thirds of the pixels of the one before. */
const DETAILS = [1, 0.82, 0.67, 0.55, 0.45, 0.37];
/** One frame in ten missed, at 60 a second. */
const LATE_MS = 18.3;
/** Frames are judged together, once there are this many that have taken this long. */
const WINDOW = { frames: 5, ms: 500 };
/** How long frames must be on time before more detail is tried. It doubles whenever that proves too much. */
const WAIT_MS = { first: 4000, longest: 120_000 };
/** The least that the lowest detail must save to be worth its blur. */
const WORTHWHILE = 0.9;

/** Holds 60 frames a second by lowering the detail while frames run late, and raising it when there may be time again. */
export class FramePace {
  /** From one frame to the next, lately. Null while nothing is drawn. */
  frameMs: number | null = null;
  private step = 0;
  private intervals: number[] = [];
  private lastFrameAt: number | null = null;
  private changedAt = 0;
  private wasRaised = false;
  private waitMs = WAIT_MS.first;
  private fullDetailMs = 0;
  private holdUntil = 0;

  get detail(): number {
    return DETAILS[this.step];
  }

  /** For a new experience, which costs something else. */
  restart(): void {
    Object.assign(this, { step: 0, wasRaised: false, waitMs: WAIT_MS.first, holdUntil: 0 });
    this.rest();
  }

  /** In place of a frame that is not drawn. */
  rest(): void {
    this.frameMs = this.lastFrameAt = null;
    this.intervals.length = 0;
  }

  /** Takes the time at which a frame starts, in ms, and returns the detail to draw it with. */
  noteFrame(now: number): number {
    const { intervals } = this;
    if (this.lastFrameAt !== null) intervals.push(now - this.lastFrameAt);
    this.lastFrameAt = now;
    if (intervals.length >= WINDOW.frames && sum(intervals) >= WINDOW.ms) {
      // One long stall, as when a shader compiles, says nothing of the resolution.
      const longest = Math.max(...intervals);
      if (longest > 3 * median(intervals)) intervals.splice(intervals.indexOf(longest), 1);
      this.frameMs = Math.round((10 * sum(intervals)) / intervals.length) / 10;
      intervals.length = 0;
      this.judge(this.frameMs, now);
    }
    return this.detail;
  }

  private judge(frameMs: number, now: number): void {
    if (this.step === 0) this.fullDetailMs = frameMs;
    if (frameMs <= LATE_MS) {
      if (this.step > 0 && now - this.changedAt > this.waitMs) this.moveTo(this.step - 1, now);
    } else if (this.step < DETAILS.length - 1) {
      if (now < this.holdUntil) return;
      if (this.wasRaised && now - this.changedAt < WAIT_MS.first)
        this.waitMs = Math.min(WAIT_MS.longest, 2 * this.waitMs);
      this.moveTo(this.step + 1, now);
    } else if (frameMs > WORTHWHILE * this.fullDetailMs && WORTHWHILE * frameMs < this.fullDetailMs) {
      // Something else sets the pace, such as a display of 30 Hz.
      this.holdUntil = now + WAIT_MS.longest;
      this.moveTo(0, now);
    }
  }

  private moveTo(step: number, now: number): void {
    this.wasRaised = step < this.step;
    this.step = step;
    this.changedAt = now;
  }
}
