import { colorPixelsOf } from '../../shared/devices/color-mapping.js';
import type { Region } from '../../shared/devices/image.js';
import { isInImage, project, rayTable } from '../../shared/geometry/lens.js';
import { compose, invert, transform } from '../../shared/math/rigid.js';
import { maxBy, quantile } from '../../shared/math/statistics.js';
import type { RigProjector, RigSensor } from '../../shared/rig/rig.js';

const PIXEL_STEP = 23;
const MIN_POINTS = 30;
/** Two projectors on nearly the same spot cannot be told apart this way, and are left as they are. */
const CLEAR_LEAD = 0.15;

/** Where in a sensor's colour image the rig says that a projector's picture is. */
export function expectedRegion(
  { model, worldFromSensor }: RigSensor,
  depth: Float32Array,
  { lens, worldFromProjector }: RigProjector,
): Region | null {
  const projectorFromSensor = compose(invert(worldFromProjector), worldFromSensor);
  const [rays, colorPixels] = [rayTable(model.depthLens), colorPixelsOf(model, depth)];
  const lit: number[] = [];
  for (let i = 0; i < depth.length; i += PIXEL_STEP) {
    const pixel = project(
      lens,
      transform(projectorFromSensor, [rays[2 * i] * depth[i], rays[2 * i + 1] * depth[i], depth[i]]),
    );
    if (pixel && isInImage(lens, ...pixel) && !Number.isNaN(colorPixels[2 * i])) lit.push(i);
  }
  if (lit.length < MIN_POINTS) return null;
  const [[x, right], [y, bottom]] = [0, 1].map((axis) =>
    [0, 1].map((end) =>
      quantile(
        lit.map((i) => colorPixels[2 * i + axis]),
        end,
      ),
    ),
  );
  return { x, y, width: right - x, height: bottom - y };
}

/** One region for each sensor, or null where it sees nothing. */
export type FlashRegions = (Region | null)[];

function likeness(first: FlashRegions, second: FlashRegions): number {
  const area = (region: Region | null): number => (region ? region.width * region.height : 0);
  const overlap = (start: number, length: number, otherStart: number, otherLength: number): number =>
    Math.max(0, Math.min(start + length, otherStart + otherLength) - Math.max(start, otherStart));
  let [shared, total] = [0, 0];
  first.forEach((a, sensor) => {
    const b = second[sensor];
    const both = a && b ? overlap(a.x, a.width, b.x, b.width) * overlap(a.y, a.height, b.y, b.height) : 0;
    shared += both;
    total += area(a) + area(b) - both;
  });
  return total > 0 ? shared / total : 0;
}

/** For each output, the index of the calibrated projector that its flash came from. Null unless they have clearly swapped. */
export function findSwap(flashes: FlashRegions[], expected: FlashRegions[]): number[] | null {
  const physical = flashes.map((flash, output) => {
    const best = maxBy(expected.keys(), (projector) => likeness(flash, expected[projector])) ?? output;
    return likeness(flash, expected[best]) > likeness(flash, expected[output]) + CLEAR_LEAD ? best : output;
  });
  return new Set(physical).size === physical.length && physical.some((projector, output) => projector !== output)
    ? physical
    : null;
}
