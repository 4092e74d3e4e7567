const SAMPLES = 2000;
/** A covered sensor has no readings to compare, and is the master's to notice. */
const FEWEST_READINGS = 50;
/** Noise changes a good share of the readings in every frame. People who move change fewer, or not for long. */
const NOISY = { share: 0.1, frames: 5 };
const FROZEN = { seconds: 3, frames: 5 };

/** `frozen` once had a real sensor's noise. `still` never had: it was stuck before it was opened, or is no real sensor. */
export type Liveness = 'live' | 'frozen' | 'still';

export const STILL_ADVICE =
  'It sends one depth image over and over, so it sees nobody. Cut its power for a moment, and plug it in again.';

/** Notices a sensor that repeats one depth image with fresh time stamps. */
export class FreezeWatch {
  private readonly sample = new Uint16Array(SAMPLES);
  private repeated = { since: 0, frames: 0 };
  private noisyFrames = 0;

  constructor(private readonly patienceSeconds = FROZEN.seconds) {}

  judge(depthMm: Uint16Array, time: number): Liveness {
    const { sample } = this;
    const stride = Math.floor(depthMm.length / SAMPLES) | 1;
    let readings = 0;
    let changes = 0;
    for (let k = 0; k < SAMPLES && k * stride < depthMm.length; k++) {
      const mm = depthMm[k * stride];
      if (mm > 0) readings++;
      if (mm !== sample[k]) changes++;
      sample[k] = mm;
    }
    if (this.noisyFrames < NOISY.frames) this.noisyFrames = changes > NOISY.share * readings ? this.noisyFrames + 1 : 0;
    if (changes > 0 || readings < FEWEST_READINGS) this.repeated = { since: time, frames: 0 };
    if (++this.repeated.frames < FROZEN.frames || time - this.repeated.since < this.patienceSeconds) return 'live';
    return this.noisyFrames < NOISY.frames ? 'still' : 'frozen';
  }
}
