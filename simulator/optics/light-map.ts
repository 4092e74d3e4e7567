import type { Pattern } from '../../shared/devices/projector.js';
import { type Beam, bounceOnto } from './beam.js';
import type { Sight } from './sight.js';
import { blurredProfile, profileIndex } from './stripe-profile.js';

/** The camera's own blur, in its pixels. */
const CAMERA_BLUR = 0.55;
/** Bounced light is smooth, so it is kept for cells of this many camera pixels a side. */
export const BOUNCE_CELL = 16;

/** How one projector lights each pixel of one camera: directly, and off other surfaces. */
export class LightMap {
  private readonly pixels: Uint32Array;
  private readonly strengths: Float32Array;
  private readonly columnIndices: Uint32Array;
  private readonly rowIndices: Uint32Array;
  /** For each cell, the light from each patch. */
  private readonly bounces: Float32Array;

  constructor(
    sight: Sight,
    private readonly beam: Beam,
  ) {
    const { width, height, focalX } = sight.optics;
    const { optics, blur } = beam.projector;
    const pixels = new Uint32Array(width * height);
    const strengths = new Float32Array(width * height);
    const columnIndices = new Uint32Array(width * height);
    const rowIndices = new Uint32Array(width * height);
    let count = 0;
    for (let pixel = 0; pixel < width * height; pixel++) {
      const strength = beam.strengthAt(sight, pixel);
      if (strength === 0) continue;
      // A camera pixel's patch of surface holds projector pixels in proportion to the light on it.
      const { rays, normals, depths } = sight;
      const facing = -(
        rays[3 * pixel] * normals[3 * pixel] +
        rays[3 * pixel + 1] * normals[3 * pixel + 1] +
        rays[3 * pixel + 2] * normals[3 * pixel + 2]
      );
      const footprint2 = (((depths[pixel] * optics.focalY) / (3 * focalX)) ** 2 * strength) / Math.max(0.05, facing);
      const sigma = Math.sqrt(blur * blur + CAMERA_BLUR ** 2 * footprint2);
      pixels[count] = pixel;
      strengths[count] = strength;
      columnIndices[count] = profileIndex(optics.width, beam.imager.x, sigma);
      rowIndices[count++] = profileIndex(optics.height, beam.imager.y, sigma);
    }
    this.pixels = pixels.slice(0, count);
    this.strengths = strengths.slice(0, count);
    this.columnIndices = columnIndices.slice(0, count);
    this.rowIndices = rowIndices.slice(0, count);

    const cellColumns = Math.ceil(width / BOUNCE_CELL);
    const cells = cellColumns * Math.ceil(height / BOUNCE_CELL);
    this.bounces = new Float32Array(cells * beam.patches.length);
    for (let cell = 0; cell < cells; cell++) {
      const pixel = Math.floor(cell / cellColumns) * BOUNCE_CELL * width + (cell % cellColumns) * BOUNCE_CELL;
      const [point, normal] = [sight.pointAt(pixel), sight.normalAt(pixel)];
      this.bounces.set(
        beam.patches.map((patch) => bounceOnto(patch, point, normal)),
        cell * beam.patches.length,
      );
    }
  }

  /** Adds the light that even black gives. `weights` picks or mixes the colour channels. */
  addBlack(weights: readonly number[], direct: Float32Array): void {
    const { brightness, blackLevel } = this.beam.projector;
    const level = blackLevel * weights.reduce((total, weight, channel) => total + weight * brightness[channel], 0);
    for (let k = 0; k < this.pixels.length; k++) direct[this.pixels[k]] += level * this.strengths[k];
  }

  addPattern(pattern: Pattern, weights: readonly number[], direct: Float32Array, bounced: Float32Array): void {
    const { pixels, strengths, columnIndices, rowIndices, bounces } = this;
    const { brightness, gamma, blackLevel } = this.beam.projector;
    for (const layer of pattern) {
      const level =
        (1 - blackLevel) *
        weights.reduce(
          (total, weight, channel) => total + weight * brightness[channel] * (layer.color[channel] / 255) ** gamma,
          0,
        );
      const columns = blurredProfile(layer.columns);
      const rows = blurredProfile(layer.rows);
      for (let k = 0; k < pixels.length; k++)
        direct[pixels[k]] += level * strengths[k] * columns[columnIndices[k]] * rows[rowIndices[k]];
      const shares = this.beam.patchShares(layer);
      for (let cell = 0, at = 0; cell < bounced.length; cell++) {
        let total = 0;
        for (let patch = 0; patch < shares.length; patch++) total += shares[patch] * bounces[at++];
        bounced[cell] += level * total;
      }
    }
  }
}
