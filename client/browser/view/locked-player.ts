import { MathUtils } from 'three';

/** How an element is kept to the game's time. All are in seconds, except the rates. */
export interface Steering {
  /** An error below this is left alone. */
  tolerance: number;
  /** An error is made good over about this long. */
  easing: number;
  /** The most by which it may play faster or slower. */
  mostRateChange: number;
  restingRate: number;
  /** Beyond this error it jumps. */
  jump: number;
}

/** A picture may hurry unnoticed, and a sound may not. Chromium loses 20 ms whenever it leaves a rate of exactly 1. */
export const STEERING = {
  picture: { tolerance: 0.004, easing: 0.15, mostRateChange: 0.5, restingRate: 1.002, jump: 0.6 },
  sound: { tolerance: 0.02, easing: 2, mostRateChange: 0.04, restingRate: 1, jump: 0.15 },
} satisfies Record<string, Steering>;

/** Keeps a moment off the border between two frames, where rounding would choose. */
const NUDGE_SECONDS = 0.001;
/** The frame that a jump lands on reaches the page a little after the jump has ended. */
const LANDING_SECONDS = 0.08;
const LONGEST_LEAD_SECONDS = 3;
const RATE_STEP = 0.005;

const now = (): number => performance.now() / 1000;

/** Keeps a video or audio element at a moment of the game, by its speed where it is near and by a jump where it is not. */
export class LockedPlayer {
  /** Whether it was at the moment that it was last given, or near enough to be shown. */
  isInStep = false;
  private stoppedAt: number | null = null;
  /** The last jump took this long, so the next aims as far ahead. */
  private lead = 0.1;
  private jumpedAt = 0;
  private landedAt = 0;
  private followedAt = 0;

  constructor(
    readonly element: HTMLMediaElement,
    private readonly steering: Steering,
  ) {
    element.addEventListener('seeked', () => {
      this.landedAt = now();
      if (this.jumpedAt > 0) this.lead = Math.min(LONGEST_LEAD_SECONDS, this.landedAt - this.jumpedAt);
      this.jumpedAt = 0;
    });
  }

  /** `elapsed` is the time since its start, which is negative before it. */
  follow(elapsed: number, isPaused: boolean, loops: boolean): void {
    const { element } = this;
    const { duration } = element;
    const interval = Math.min(1, now() - this.followedAt);
    this.followedAt = now();
    this.isInStep = false;
    if (element.seeking || element.readyState < element.HAVE_METADATA) return;
    element.loop = loops;
    const placeAt = (time: number): number =>
      loops ? Math.max(0, time) % duration : MathUtils.clamp(time, 0, duration - 2 * NUDGE_SECONDS);
    if (isPaused || elapsed < 0 || (!loops && elapsed >= duration - NUDGE_SECONDS)) {
      this.standAt(placeAt(elapsed));
      return;
    }
    this.stoppedAt = null;
    const behind = placeAt(elapsed) - element.currentTime;
    const error = loops ? MathUtils.euclideanModulo(behind + duration / 2, duration) - duration / 2 : behind;
    const { tolerance, easing, mostRateChange, restingRate, jump } = this.steering;
    if (Math.abs(error) > jump + (error < 0 ? this.lead : interval)) {
      this.jumpedAt = now();
      element.currentTime = placeAt(elapsed + this.lead);
      return;
    }
    this.isInStep = element.readyState >= element.HAVE_CURRENT_DATA;
    // A page that draws slowly must steer gently, or it would overshoot between two frames.
    const change = Math.abs(error) < tolerance ? 0 : error / Math.max(easing, 2 * interval);
    const rate =
      restingRate + RATE_STEP * Math.round(MathUtils.clamp(change, -mostRateChange, mostRateChange) / RATE_STEP);
    if (rate !== element.playbackRate) element.playbackRate = rate;
    if (element.paused && !element.ended) element.play().catch(() => {});
  }

  close(): void {
    this.element.removeAttribute('src');
    this.element.load();
  }

  private standAt(place: number): void {
    const { element } = this;
    element.pause();
    if (this.stoppedAt !== place) element.currentTime = place + NUDGE_SECONDS;
    else this.isInStep = element.readyState >= element.HAVE_CURRENT_DATA && now() - this.landedAt > LANDING_SECONDS;
    this.stoppedAt = place;
  }
}
