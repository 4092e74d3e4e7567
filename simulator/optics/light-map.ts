import type { Pattern, PatternLayer } from '../../shared/devices/projector.js';
import { type Beam, bounceOnto } from './beam.js';
import { BOUNCE_CELL, type Film } from './darkroom.js';
import type { Sight } from './sight.js';
import { blurredProfile, profileIndex } from './stripe-profile.js';

/** Light is summed in whole numbers, which is several times faster. This many make one unit. */
export const LIGHT_STEPS = 4096;
const SHARE_BITS = 10;
const MAX_STRENGTH = 12;

/** How one projector lights each pixel of one camera: directly, and off other surfaces. */
export class LightMap {
  private readonly pixels: Int32Array;
  private readonly strengths: Uint16Array;
  private readonly columnIndices: Int32Array;
  private readonly rowIndices: Int32Array;
  /** For each cell, the light from each patch. */
  private readonly bounces: Float32Array;

  constructor(
    sight: Sight,
    private readonly beam: Beam,
    /** In the camera's pixels. */
    cameraBlur: number,
  ) {
    const { width, height, focalX } = sight.optics;
    const { optics, blur } = beam.projector;
    const pixels = new Int32Array(width * height);
    const strengths = new Uint16Array(width * height);
    const columnIndices = new Int32Array(width * height);
    const rowIndices = new Int32Array(width * height);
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
      const sigma = Math.sqrt(blur * blur + cameraBlur ** 2 * footprint2);
      pixels[count] = pixel;
      strengths[count] = Math.min(MAX_STRENGTH, strength) * (1 << SHARE_BITS);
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
  addBlack(weights: readonly number[], direct: Int32Array): void {
    const { brightness, blackLevel } = this.beam.projector;
    const level = blackLevel * weights.reduce((total, weight, channel) => total + weight * brightness[channel], 0);
    for (let k = 0; k < this.pixels.length; k++)
      direct[this.pixels[k]] += (LIGHT_STEPS * level * this.strengths[k]) >> SHARE_BITS;
  }

  addPattern(pattern: Pattern, weights: readonly number[], film: Film): void {
    const { bounces } = this;
    const { bounced } = film;
    const { brightness, gamma, blackLevel } = this.beam.projector;
    for (const layer of pattern) {
      const level =
        (1 - blackLevel) *
        weights.reduce(
          (total, weight, channel) => total + weight * brightness[channel] * (layer.color[channel] / 255) ** gamma,
          0,
        );
      if (level === 0) continue;
      this.addLayer(layer, LIGHT_STEPS * level, film);
      const shares = Float64Array.from(this.beam.patchShares(layer));
      for (let cell = 0, at = 0; cell < bounced.length; cell++) {
        let total = 0;
        for (let patch = 0; patch < shares.length; patch++) total += shares[patch] * bounces[at++];
        bounced[cell] += LIGHT_STEPS * level * total;
      }
    }
  }

  private addLayer({ columns, rows }: PatternLayer, level: number, film: Film): void {
    const { pixels, strengths, columnIndices, rowIndices } = this;
    const direct = film.light;
    const isUniform = (mask: Uint8Array): boolean => !mask.includes(0);
    if (isUniform(columns) || isUniform(rows)) {
      // Stripes vary along one axis only, which halves the look-ups.
      const [profile, indices] = isUniform(rows)
        ? [blurredProfile(columns, level), columnIndices]
        : [blurredProfile(rows, level), rowIndices];
      film.addStripes({ pixels, strengths, indices }, profile, SHARE_BITS);
      return;
    }
    const [across, down] = [blurredProfile(columns, level), blurredProfile(rows, 1 << SHARE_BITS)];
    for (let k = 0; k < pixels.length; k++)
      direct[pixels[k]] +=
        Math.imul(strengths[k], Math.imul(across[columnIndices[k]], down[rowIndices[k]]) >> SHARE_BITS) >> SHARE_BITS;
  }
}
