import type { Image, Region } from '../../shared/devices/image.js';
import type { ProjectorInfo } from '../../shared/devices/projector.js';
import type { SensorModel } from '../../shared/devices/sensor.js';
import { project } from '../../shared/geometry/lens.js';
import { transform } from '../../shared/math/rigid.js';
import { median, sum } from '../../shared/math/statistics.js';
import { pointAt } from '../../shared/math/vec3.js';
import type { Correspondences } from '../../shared/rig/observations.js';
import type { ProjectorResponse } from '../../shared/rig/rig.js';
import { CLIPPED_LEVEL, LINEAR } from '../graycode/exposure.js';
import { DIM_STEP, RAMP_LEVELS, RAMPS, roleOf } from './patterns.js';

const MIN_SAMPLES = 30;
/** In camera pixels, to each side of the edge of the light. */
const EDGE_REACH = 5;
/** Noise alone passes for a smaller step. */
const MIN_DIM_GAIN = 0.16;
const SAME_SURFACE = 0.25;
const PATCH_SIDE = 4;
/** The noise in the ratio of two patches. */
const STEP_SIGMA = 0.015;
const MODE_ITERATIONS = 20;

/** A projector's response from the frames of `photometricPatterns`; null if the camera saw too little of them. */
export function measureResponse(
  { color }: SensorModel,
  projector: ProjectorInfo,
  view: Correspondences,
  region: Region,
  frames: Image[],
): ProjectorResponse | null {
  if (!color) return null;
  const rampFrames = frames.slice(0, RAMP_LEVELS.length);
  const reference: number[] = [];
  const cells: number[][] = Object.keys(RAMPS).map(() => []);
  for (const i of view.sources.keys()) {
    const role = roleOf(projector, view.pixels[2 * i], view.pixels[2 * i + 1]);
    const seen = role === null ? null : project(color.lens, transform(color.colorFromDepth, pointAt(view.points, i)));
    if (role === null || !seen) continue;
    const pixel = Math.round(seen[1] - region.y) * region.width + Math.round(seen[0] - region.x);
    if (rampFrames.every(({ data }) => data[pixel] < CLIPPED_LEVEL))
      (role === 'reference' ? reference : cells[role]).push(pixel);
  }
  if ([reference, ...cells].some(({ length }) => length < MIN_SAMPLES)) return null;

  const lightOn = (pixels: number[], { data }: Image): number => sum(pixels.map((pixel) => LINEAR[data[pixel]]));
  const [grey, red, green, blue] = cells.map((pixels) => {
    const light = rampFrames.map((frame) => lightOn(pixels, frame) / lightOn(reference, frame));
    return light.map((value) => (value - light[0]) / (light[light.length - 1] - light[0]));
  });
  if (![grey, red, green, blue].flat().every(Number.isFinite)) return null;
  const [black, dim] = frames.slice(RAMP_LEVELS.length);
  return { levels: RAMP_LEVELS, grey, red, green, blue, blackLevel: blackLevelOf(black, dim, grey[DIM_STEP]) };
}

/**
 * A projector cannot be switched off, so its black shows only as a step at the edge of its light. The same step under a
 * dim grey gives the scale. Each step is a ratio within one frame, so exposure cancels.
 */
function blackLevelOf(black: Image, dim: Image, dimResponse: number): number | null {
  const { width, height } = black;
  const patch = ({ data }: Image, corner: number): number => {
    let light = 0;
    for (let row = corner; row < corner + PATCH_SIDE * width; row += width)
      for (let at = row; at < row + PATCH_SIDE; at++) light += LINEAR[data[at]];
    return light;
  };
  const margin = EDGE_REACH + PATCH_SIDE;
  const steps: Step[] = [];
  for (let y = margin; y < height - margin; y += 3) {
    for (let at = y * width + margin; at < (y + 1) * width - margin; at += 3) {
      for (const reach of [EDGE_REACH, EDGE_REACH * width]) {
        const across = patch(dim, at + reach) / patch(dim, at - reach);
        const inward = across > 1 ? reach : -reach;
        const inDim = Math.max(across, 1 / across);
        if (inDim < 1 + MIN_DIM_GAIN / 2) continue;
        const inBlack = patch(black, at + inward) / patch(black, at - inward);
        if (inDim - inBlack > MIN_DIM_GAIN && Math.abs(inBlack - 1) < SAME_SURFACE)
          steps.push({ black: inBlack - 1, dim: inDim - inBlack });
      }
    }
  }
  return steps.length < MIN_SAMPLES ? null : Math.max(0, dimResponse * commonestRatio(steps));
}

interface Step {
  black: number;
  dim: number;
}

/** Steps within one surface agree closely, and those that cross from one to another scatter, so the mode is unbiased. */
function commonestRatio(steps: Step[]): number {
  let ratio = median(steps.map(({ black, dim }) => black / dim));
  for (let iteration = 0; iteration < MODE_ITERATIONS; iteration++) {
    let [product, square] = [0, 1e-12];
    for (const { black, dim } of steps) {
      const weight = Math.exp(-0.5 * ((black - ratio * dim) / STEP_SIGMA) ** 2);
      product += weight * black * dim;
      square += weight * dim * dim;
    }
    ratio = product / square;
  }
  return ratio;
}
