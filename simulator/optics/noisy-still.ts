import type { Dice } from '../dice.js';

/** Noise is read from a table, at a random offset below this. */
export const NOISE_SIZE = 1 << 18;
const DRAWINGS = 16;
const BAND_ROWS = 8;
/** The share of the bands that are drawn afresh for each frame. */
const FRESH_SHARE = 1 / 8;
/** Up to this many frames, which covers a calibration's scan, are wholly fresh. */
const FRESH_FRAMES = 64;

type RowPainter = (row: number, noiseOffset: number, image: Uint16Array, shift: number) => void;

/**
 * Noisy images of the still room. Fresh noise for every pixel of every frame would cost more than perception does, so each
 * band of rows comes from one of many earlier drawings, which are themselves renewed bit by bit.
 */
export class NoisyStill {
  private readonly drawings: { image: Uint16Array; shifts: Float32Array }[] = [];
  private frames = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly dice: Dice,
    private readonly paint: RowPainter,
  ) {}

  /** `shift` is passed to the painter, and a band painted for a clearly different one is not reused. */
  next(shift = 0): Uint16Array {
    const { width, height, dice, drawings } = this;
    const bands = Math.ceil(height / BAND_ROWS);
    const isFresh = this.frames < FRESH_FRAMES;
    const turn = this.frames++ % DRAWINGS;
    drawings[turn] ??= { image: new Uint16Array(width * height), shifts: new Float32Array(bands) };
    const frame = new Uint16Array(width * height);
    const offset = dice.below(NOISE_SIZE);
    for (let band = 0; band < bands; band++) {
      const { image, shifts } = drawings[isFresh ? turn : dice.below(DRAWINGS)];
      const [top, bottom] = [band * BAND_ROWS, Math.min(height, (band + 1) * BAND_ROWS)];
      if (isFresh || dice.next() < FRESH_SHARE || Math.abs(shifts[band] - shift) > 0.5) {
        for (let row = top; row < bottom; row++) this.paint(row, offset, image, shift);
        shifts[band] = shift;
      }
      frame.set(image.subarray(top * width, bottom * width), top * width);
    }
    return frame;
  }
}
