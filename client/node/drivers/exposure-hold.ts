import type { NewestFrame } from './newest-frame.js';

/** Auto-exposure gets the 30 frames that librealsense's own example gives it. A fixed one only waits for frames under way. */
const SETTLING_FRAMES = { automatic: 30, fixed: 6 };

/** A colour camera's exposure for a driver, which keeps back the frames that were taken before a change had settled. */
export class ExposureHold {
  private isHeld = false;
  private hasPictures = false;

  /** `set` takes seconds, or null for automatic, and says whether the camera now exposes for that long. */
  constructor(
    private readonly frames: NewestFrame,
    private readonly set: (seconds: number | null) => boolean,
  ) {}

  /** Starts the frames of new streams, with automatic exposure. `isCameraNew` says that the colour camera was off till now. */
  startStreams(hasPictures: boolean, isCameraNew: boolean): void {
    const mustSettle = hasPictures && (isCameraNew || this.isHeld);
    // A camera may still have the exposure that an earlier process left it with.
    if (mustSettle || this.isHeld) this.set(null);
    [this.isHeld, this.hasPictures] = [false, hasPictures];
    this.frames.start();
    if (!hasPictures) this.frames.skip(0);
    else if (mustSettle) this.frames.skip(SETTLING_FRAMES.automatic);
  }

  hold(seconds: number | null): boolean {
    if (!this.hasPictures || (seconds === null && !this.isHeld)) return false;
    this.isHeld = seconds !== null;
    this.frames.skip(this.isHeld ? SETTLING_FRAMES.fixed : SETTLING_FRAMES.automatic);
    return this.set(seconds) && this.isHeld;
  }

  release(): void {
    this.hold(null);
  }
}
