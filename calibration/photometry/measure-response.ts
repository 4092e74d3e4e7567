import type { Image, Region } from '../../shared/devices/image.js';
import type { ProjectorInfo } from '../../shared/devices/projector.js';
import type { SensorModel } from '../../shared/devices/sensor.js';
import { project } from '../../shared/geometry/lens.js';
import { transform } from '../../shared/math/rigid.js';
import { quantile, sum } from '../../shared/math/statistics.js';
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
  const patch = ({ data }: Image, at: number): number =>
    LINEAR[data[at]] + LINEAR[data[at + 1]] + LINEAR[data[at + width]] + LINEAR[data[at + width + 1]];
  const ratios: number[] = [];
  for (let y = EDGE_REACH; y < height - EDGE_REACH - 1; y += 3) {
    for (let at = y * width + EDGE_REACH; at < (y + 1) * width - EDGE_REACH - 1; at += 3) {
      for (const reach of [EDGE_REACH, -EDGE_REACH, EDGE_REACH * width, -EDGE_REACH * width]) {
        const [inBlack, inDim] = [
          patch(black, at + reach) / patch(black, at - reach),
          patch(dim, at + reach) / patch(dim, at - reach),
        ];
        if (inDim - inBlack > MIN_DIM_GAIN && Math.abs(inBlack - 1) < SAME_SURFACE)
          ratios.push((inBlack - 1) / (inDim - inBlack));
      }
    }
  }
  if (ratios.length < MIN_SAMPLES) return null;
  // The mean of the middle half, which unlike the median is finer than one grey level.
  const [low, high] = [quantile(ratios, 0.25), quantile(ratios, 0.75)];
  const middle = ratios.filter((ratio) => ratio >= low && ratio <= high);
  return Math.max(0, (dimResponse * sum(middle)) / middle.length);
}
