import type { Image, Region } from '../../../shared/devices/image.js';
import { isInImage, project, unproject } from '../../../shared/geometry/lens.js';
import { NormalEquations } from '../../../shared/math/normal-equations.js';
import { compose, invert, transform } from '../../../shared/math/rigid.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import { scale, type Vec2 } from '../../../shared/math/vec3.js';
import type { RigProjector, RigSensor } from '../../../shared/rig/rig.js';
import { type Axis, periodAt, phaseAt, STEPS } from './fringes.js';

/** What one sensor saw of one projector's fringes. */
export interface FringeSighting {
  sensor: string;
  projector: string;
  /** In metres, as the sensor read it just before. */
  depth: Float32Array;
  /** Of the colour image. The frames are of it, thinned. */
  region: Region;
  frames: Image[];
}

/** About so many depth pixels are looked at, which takes a few milliseconds. */
const SAMPLES = 12_000;
const GRID = { columns: 12, rows: 8 };
/** In grey levels, from the darkest to the brightest step. Less is shadow, or noise. */
const LEAST_SWING = 12;
const LEAST_SAMPLES_PER_CELL = 8;
const LEAST_CELLS = 6;
/** Below this length of their mean, a cell's phase errors disagree, as they do at an edge or where someone has passed. */
const LEAST_AGREEMENT = 0.8;
/** A picture that has only shifted leaves its cells this near to one smooth motion, as a share of a period. */
const MOST_SCATTER = 0.08;
const REWEIGHTINGS = 5;
/** The shift is that of the picture's worse parts, so that a roll or a zoom counts in full. */
const REPORTED_SHARE = 0.8;

interface Cell {
  /** In the projector's image, from -0.5 to 0.5. */
  place: Vec2;
  offset: Vec2;
}

/**
 * How far, in its own pixels, a projector's light is from where the rig says. Infinity if the fringes are there but do
 * not fit the rig at all, and null if too little of them was seen.
 */
export function measureShift(sighting: FringeSighting, sensor: RigSensor, projector: RigProjector): number | null {
  const { cells, litCells } = cellsOf(sighting, sensor, projector);
  if (litCells < LEAST_CELLS) return null;
  if (cells.length < Math.max(LEAST_CELLS, litCells / 2)) return Number.POSITIVE_INFINITY;
  // A knock moves the whole picture smoothly, while a calibration's own errors and the sensor's ripple do not.
  const fitted = fitMotion(cells);
  const scatter = median(cells.map(({ offset }, i) => Math.hypot(offset[0] - fitted[i][0], offset[1] - fitted[i][1])));
  if (scatter > MOST_SCATTER * periodAt(projector.lens, 0, 0)) return Number.POSITIVE_INFINITY;
  return quantile(
    fitted.map((motion) => Math.hypot(...motion)),
    REPORTED_SHARE,
  );
}

/** For each part of the picture, the mean gap between the pixel that lit the room there and the one that should have. */
function cellsOf(
  { depth, region, frames }: FringeSighting,
  { model: { depthLens, color }, depthBias, worldFromSensor }: RigSensor,
  { lens, worldFromProjector }: RigProjector,
): { cells: Cell[]; litCells: number } {
  const projectorFromSensor = compose(invert(worldFromProjector), worldFromSensor);
  const thinning = Math.round(region.width / frames[0].width);
  const stride = Math.ceil(Math.sqrt(depth.length / SAMPLES));
  // For each cell and axis, the sum of the phase errors as unit vectors.
  const sums = Array.from({ length: GRID.columns * GRID.rows }, () => ({
    count: 0,
    pixel: [0, 0],
    cos: [0, 0],
    sin: [0, 0],
  }));
  for (let v = 0; color && v < depthLens.height; v += stride) {
    for (let u = 0; u < depthLens.width; u += stride) {
      const reading = depth[v * depthLens.width + u];
      const ray = reading > 0 && unproject(depthLens, u, v);
      if (!ray) continue;
      const point = scale(ray, reading * depthBias.scale + depthBias.offset);
      const [seen, pixel] = [
        project(color.lens, transform(color.colorFromDepth, point)),
        project(lens, transform(projectorFromSensor, point)),
      ];
      if (!seen || !pixel || !isInImage(lens, ...pixel)) continue;
      const phases = phasesAt(frames, (seen[0] - region.x) / thinning, (seen[1] - region.y) / thinning);
      if (!phases) continue;
      const column = Math.floor(((pixel[0] + 0.5) / lens.width) * GRID.columns);
      const sum = sums[Math.floor(((pixel[1] + 0.5) / lens.height) * GRID.rows) * GRID.columns + column];
      sum.count++;
      for (const axis of [0, 1] as const) {
        const error = phases[axis] - phaseAt(lens, axis, pixel[axis]);
        sum.pixel[axis] += pixel[axis];
        sum.cos[axis] += Math.cos(error);
        sum.sin[axis] += Math.sin(error);
      }
    }
  }
  const lit = sums.filter(({ count }) => count >= LEAST_SAMPLES_PER_CELL);
  const cells = lit
    .filter(({ count, cos, sin }) => [0, 1].every((axis) => Math.hypot(cos[axis], sin[axis]) > LEAST_AGREEMENT * count))
    .map(({ count, pixel, cos, sin }): Cell => {
      const offsetOn = (axis: Axis): number =>
        (Math.atan2(sin[axis], cos[axis]) / (2 * Math.PI)) * periodAt(lens, axis, pixel[axis] / count);
      return {
        place: [pixel[0] / count / lens.width - 0.5, pixel[1] / count / lens.height - 0.5],
        offset: [offsetOn(0), offsetOn(1)],
      };
    });
  return { cells, litCells: lit.length };
}

/** The fringes' phase across and down, between the frames' pixels. Null outside them, and where they are too faint. */
function phasesAt(frames: Image[], x: number, y: number): Vec2 | null {
  const { width, height } = frames[0];
  if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) return null;
  const [at, right, down] = [Math.floor(y) * width + Math.floor(x), x % 1, y % 1];
  const greys = frames.map(
    ({ data }) =>
      (1 - down) * (data[at] + right * (data[at + 1] - data[at])) +
      down * (data[at + width] + right * (data[at + width + 1] - data[at + width])),
  );
  const waves = [0, STEPS].map((first) => [greys[first + 1] - greys[first + 3], greys[first] - greys[first + 2]]);
  if (waves.some((wave) => Math.hypot(...wave) < LEAST_SWING)) return null;
  return waves.map(([sin, cos]) => Math.atan2(sin, cos)) as Vec2;
}

/** Each cell's offset under the affine motion that fits them all, with Cauchy's weights against stray ones. */
function fitMotion(cells: Cell[]): Vec2[] {
  const middle = [0, 1].map((axis) => median(cells.map(({ offset }) => offset[axis]))) as Vec2;
  let fitted = cells.map(() => middle);
  for (let round = 0; round < REWEIGHTINGS; round++) {
    const misses = cells.map(({ offset }, i) => Math.hypot(offset[0] - fitted[i][0], offset[1] - fitted[i][1]));
    const usual = Math.max(0.1, 2 * median(misses));
    const [across, down] = [0, 1].map((axis) => {
      const equations = new NormalEquations(3);
      for (const [i, { place, offset }] of cells.entries())
        equations.add([1, ...place], -offset[axis], 1 / (1 + (misses[i] / usual) ** 2));
      return equations.solve(1e-6) ?? [middle[axis], 0, 0];
    });
    fitted = cells.map(({ place: [x, y] }) => [across, down].map(([one, byX, byY]) => one + byX * x + byY * y) as Vec2);
  }
  return fitted;
}
