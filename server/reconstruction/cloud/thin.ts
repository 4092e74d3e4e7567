import { quantile } from '../../../shared/math/statistics.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { CellTable, withRoomFor } from '../fusion/cell-table.js';

export interface Box {
  min: Vec3;
  max: Vec3;
}

export interface ColoredPoints {
  points: Float32Array;
  /** sRGB. */
  colors: Uint8Array;
}

const PROBES = 50_000;
const STRAY_SHARE = 0.003;
/** What lies this share of the room's size beyond its bulk was seen through a window, or is noise. */
const MARGIN_SHARE = 0.25;
const PLAIN_SHADE = 200;
/** Per cell: the count, then the mean position and colour. */
const FIELDS = 7;

/** The box around a cloud without its strays. */
export function bulkOf(points: Float32Array): Box {
  const count = points.length / 3;
  const probes = Math.min(count, PROBES);
  const ends = [0, 1, 2].map((axis) => {
    // The golden ratio keeps the probes from falling into step with a scanner's rows.
    const values = Float32Array.from({ length: probes }, (_, i) => {
      return points[3 * (probes === count ? i : Math.floor(((i * 0.6180339887) % 1) * count)) + axis];
    });
    return [quantile(values, STRAY_SHARE), quantile(values, 1 - STRAY_SHARE)];
  });
  return { min: ends.map(([low]) => low) as Vec3, max: ends.map(([, high]) => high) as Vec3 };
}

/** The mean of the points in each cell of a grid, in one pass. Null as soon as there are more than `most` cells. */
export function thinned(
  points: Float32Array,
  colors: Uint8Array | null,
  bulk: Box,
  cellM: number,
  most: number,
): ColoredPoints | null {
  const margin = MARGIN_SHARE * Math.max(...bulk.max.map((high, axis) => high - bulk.min[axis]));
  const [left, low, back] = bulk.min.map((value) => value - margin);
  const [right, high, front] = bulk.max.map((value) => value + margin);
  const table = new CellTable();
  let means = new Float32Array(FIELDS * 1024);
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    if (x < left || x > right || y < low || y > high || z < back || z > front) continue;
    const at = FIELDS * table.add(Math.round(x / cellM) | 0, Math.round(y / cellM) | 0, Math.round(z / cellM) | 0);
    if (table.size > most) return null;
    if (at + FIELDS > means.length) means = withRoomFor(means, at + FIELDS);
    const share = 1 / ++means[at];
    for (let axis = 0; axis < 3; axis++) {
      means[at + 1 + axis] += share * (points[i + axis] - means[at + 1 + axis]);
      means[at + 4 + axis] += share * ((colors ? colors[i + axis] : PLAIN_SHADE) - means[at + 4 + axis]);
    }
  }
  const fieldOf = (first: number) => (_: number, i: number) => means[FIELDS * Math.floor(i / 3) + first + (i % 3)];
  return {
    points: new Float32Array(3 * table.size).map(fieldOf(1)),
    colors: new Uint8Array(3 * table.size).map(fieldOf(4)),
  };
}
