import { depthToCloud } from '../../../shared/geometry/depth-image.js';
import { type Lens, rayTable } from '../../../shared/geometry/lens.js';

const LEARNING_FRAMES = 20;
const NOISE_SIGMAS = 4;
const MIN_MARGIN_MM = 12;

/** The empty room as one sensor sees it, learnt from its first frames. */
export class Background {
  /** 0 where the room gives no steady reading. */
  readonly depthMm: Float32Array;
  /** A reading nearer than this is foreground. */
  readonly nearerThanMm: Float32Array;
  /** Turns a step towards the sensor into a height above the surface; 0 where the surface has no normal. */
  readonly heightPerDepth: Float32Array;
  readonly infrared: Float32Array;
  private readonly counts: Uint8Array;
  private readonly squares: Float64Array;
  private frames = 0;

  constructor(private readonly lens: Lens) {
    const pixels = lens.width * lens.height;
    this.depthMm = new Float32Array(pixels);
    this.nearerThanMm = new Float32Array(pixels);
    this.heightPerDepth = new Float32Array(pixels);
    this.infrared = new Float32Array(pixels);
    this.counts = new Uint8Array(pixels);
    this.squares = new Float64Array(pixels);
  }

  get isLearnt(): boolean {
    return this.frames >= LEARNING_FRAMES;
  }

  learn(depthMm: Uint16Array, infrared?: Uint16Array): void {
    for (let i = 0; i < depthMm.length; i++) {
      if (infrared) this.infrared[i] += infrared[i] / LEARNING_FRAMES;
      if (depthMm[i] === 0) continue;
      this.counts[i]++;
      this.depthMm[i] += depthMm[i];
      this.squares[i] += depthMm[i] ** 2;
    }
    if (++this.frames === LEARNING_FRAMES) this.conclude();
  }

  private conclude(): void {
    const { depthMm, counts, lens } = this;
    for (let i = 0; i < depthMm.length; i++) {
      depthMm[i] = 2 * counts[i] > LEARNING_FRAMES ? depthMm[i] / counts[i] : 0;
      const sigma = Math.sqrt(Math.max(0, this.squares[i] / counts[i] - depthMm[i] ** 2));
      // Where the room gives no reading at all, anything that does is foreground.
      this.nearerThanMm[i] =
        depthMm[i] > 0 ? depthMm[i] - Math.max(MIN_MARGIN_MM, NOISE_SIGMAS * sigma) : counts[i] === 0 ? 0xffff : 0;
    }
    const rays = rayTable(lens);
    const { normals, pixels } = depthToCloud(
      lens,
      depthMm.map((mm) => mm / 1000),
      1,
    );
    pixels.forEach((pixel, k) => {
      this.heightPerDepth[pixel] = -(
        normals[3 * k] * rays[2 * pixel] +
        normals[3 * k + 1] * rays[2 * pixel + 1] +
        normals[3 * k + 2]
      );
    });
  }
}
