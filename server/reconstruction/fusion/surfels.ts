import { depthEdgeStep, type PointCloud } from '../../../shared/geometry/depth-image.js';
import { rayTable } from '../../../shared/geometry/lens.js';
import { median } from '../../../shared/math/statistics.js';
import { CellTable, withRoomFor } from './cell-table.js';
import type { DepthView } from './depth-view.js';
import { Tangent } from './tangent.js';

/** Points of a surface that lie about `spacing` apart, so that each stands for the same area. */
export interface EvenCloud extends PointCloud {
  spacing: number;
}

/** The mean of all readings in each voxel. */
export interface Surfels extends EvenCloud {
  /** The readings' total inverse variance, in units of one good reading. */
  weights: Float32Array;
  /** sRGB. */
  colors: Uint8Array;
  /** The index of a view that saw it. */
  seenBy: Int32Array;
}

const MAX_RANGE_M = 10;
const MIN_NOISE_M = 0.002;
const MIN_INCIDENCE_COSINE = 0.1;
const MAX_SUBSAMPLES = 8;
/** What this many views saw is there. Anything else is put to a vote among at most `MAX_WITNESSES` views. */
const SAFE_SUPPORT = 3;
const MAX_WITNESSES = 10;
/** With more views than this, they fill each other's gaps and average each other's noise, so each is read more sparsely. */
const FEW_VIEWS = 10;
const USUAL_SURFELS = 1 << 17;
export const UNSEEN_GREY = 160;
/** Per voxel: the weight, weighted position (3), normal (3) and colour (3), the colour's weight, the last view and the count of views. */
const FIELDS = 13;
const [NORMAL, COLOR, COLOR_WEIGHT, LAST_VIEW, VIEWS] = [4, 7, 10, 11, 12];

/** Along one side of a voxel, from one view. */
const readingsPerVoxel = (viewCount: number): number => 2 * Math.min(1, Math.sqrt(FEW_VIEWS / viewCount));

/** For each view, the step between the pixels that are read. More readings than a few to a voxel add next to nothing. */
export function stridesFor(views: DepthView[], voxelM: number): number[] {
  const PROBE_STEP = 499;
  return views.map(({ lens, scan }) => {
    const readings: number[] = [];
    for (let i = 0; i < scan.depth.length; i += PROBE_STEP) if (scan.depth[i] > 0) readings.push(scan.depth[i]);
    const stride = Math.floor((voxelM * lens.fx) / (readingsPerVoxel(views.length) * median(readings)));
    return Math.max(1, Math.min(8, stride || 1)) | 0;
  });
}

/** Gathers all views into one surfel a voxel, and drops those that more views see through than see. */
export function gatherSurfels(views: DepthView[], voxelM: number, strides = stridesFor(views, voxelM)): Surfels {
  const grid = new SurfelGrid(voxelM, readingsPerVoxel(views.length));
  const witnesses = views.filter((_, i) => i % Math.ceil(views.length / MAX_WITNESSES) === 0);
  for (const [index, view] of views.entries()) grid.add(view, index, strides[index]);
  const { sums, table } = grid;
  const points = new Float32Array(3 * table.size);
  const normals = new Float32Array(3 * table.size);
  const colors = new Uint8Array(3 * table.size);
  const weights = new Float32Array(table.size);
  const seenBy = new Int32Array(table.size);
  let count = 0;
  for (let at = 0; at < FIELDS * table.size; at += FIELDS) {
    const weight = sums[at];
    const norm = Math.sqrt(sums[at + NORMAL] ** 2 + sums[at + NORMAL + 1] ** 2 + sums[at + NORMAL + 2] ** 2);
    if (!(norm > 0)) continue;
    for (let axis = 0; axis < 3; axis++) {
      points[3 * count + axis] = sums[at + 1 + axis] / weight;
      normals[3 * count + axis] = sums[at + NORMAL + axis] / norm;
      colors[3 * count + axis] =
        sums[at + COLOR_WEIGHT] > 0 ? sums[at + COLOR + axis] / sums[at + COLOR_WEIGHT] : UNSEEN_GREY;
    }
    const support = sums[at + VIEWS] | 0;
    if (support < SAFE_SUPPORT && 2 * support < views.length && isOutvoted(witnesses, points, count, support)) continue;
    weights[count] = weight;
    seenBy[count++] = sums[at + LAST_VIEW] - 1;
  }
  return {
    spacing: voxelM,
    points: points.subarray(0, 3 * count),
    normals: normals.subarray(0, 3 * count),
    colors: colors.subarray(0, 3 * count),
    weights: weights.subarray(0, count),
    seenBy: seenBy.subarray(0, count),
  };
}

function isOutvoted(views: DepthView[], points: Float32Array, i: number, support: number): boolean {
  let against = 0;
  for (const view of views) if (view.look(points, i) === 'through' && ++against > support) return true;
  return false;
}

class SurfelGrid {
  readonly table = new CellTable(USUAL_SURFELS);
  sums = new Float32Array(FIELDS * USUAL_SURFELS);

  constructor(
    private readonly voxelM: number,
    private readonly readingsPerVoxel: number,
  ) {}

  add(view: DepthView, viewIndex: number, stride: number): void {
    const { lens, scan } = view;
    const { depth, noise, color } = scan;
    const { width, height } = lens;
    const { rotation: r, translation: t } = view.worldFromSensor;
    const rays = rayTable(lens);
    const perVoxel = 1 / this.voxelM;
    const samplesPerM = (stride * perVoxel * this.readingsPerVoxel) / 2;
    const across = new Tangent(depth, rays, 1, width);
    const down = new Tangent(depth, rays, width, height);
    for (let v = stride >> 1; v < height; v += stride) {
      for (let u = stride >> 1; u < width; u += stride) {
        const i = v * width + u;
        const z = depth[i];
        if (!(z > 0 && z < MAX_RANGE_M)) continue;
        const sigma = Math.max(noise[i] || 0, MIN_NOISE_M);
        across.step = down.step = depthEdgeStep(lens, z) + Math.min(sigma, 0.02);
        // Noisier depth needs a longer baseline for its normal.
        const half = Math.min(6, Math.ceil((Math.min(0.03, 0.008 + 1.5 * sigma) * lens.fx) / z)) | 0;
        if (!across.findAt(i, u, half) || !down.findAt(i, v, half)) continue;
        const x = rays[2 * i] * z;
        const y = rays[2 * i + 1] * z;
        let nx = down.y * across.z - down.z * across.y;
        let ny = down.z * across.x - down.x * across.z;
        let nz = down.x * across.y - down.y * across.x;
        const perLength = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
        nx *= perLength;
        ny *= perLength;
        nz *= perLength;
        const incidence = -(nx * x + ny * y + nz * z) / Math.sqrt(x * x + y * y + z * z);
        if (!(incidence > MIN_INCIDENCE_COSINE)) continue;

        // A far or slanted pixel covers several voxels, and must reach each of them.
        const columns = Math.min(MAX_SUBSAMPLES, Math.ceil(across.length * samplesPerM)) | 0;
        const rows = Math.min(MAX_SUBSAMPLES, Math.ceil(down.length * samplesPerM)) | 0;
        const weight = (incidence * (stride * MIN_NOISE_M) ** 2) / (sigma * sigma * columns * rows);
        const hasColor = color !== null && color[3 * i] + color[3 * i + 1] + color[3 * i + 2] > 0;
        for (let row = 0; row < rows; row++) {
          for (let column = 0; column < columns; column++) {
            const a = stride * ((column + 0.5) / columns - 0.5);
            const b = stride * ((row + 0.5) / rows - 0.5);
            const px = x + a * across.x + b * down.x;
            const py = y + a * across.y + b * down.y;
            const pz = z + a * across.z + b * down.z;
            const wx = r[0] * px + r[1] * py + r[2] * pz + t[0];
            const wy = r[3] * px + r[4] * py + r[5] * pz + t[1];
            const wz = r[6] * px + r[7] * py + r[8] * pz + t[2];
            const at =
              FIELDS *
              this.table.add(
                Math.floor(wx * perVoxel) | 0,
                Math.floor(wy * perVoxel) | 0,
                Math.floor(wz * perVoxel) | 0,
              );
            if (at >= this.sums.length) this.sums = withRoomFor(this.sums, at + FIELDS);
            const { sums } = this;
            sums[at] += weight;
            sums[at + 1] += weight * wx;
            sums[at + 2] += weight * wy;
            sums[at + 3] += weight * wz;
            sums[at + NORMAL] += weight * (r[0] * nx + r[1] * ny + r[2] * nz);
            sums[at + NORMAL + 1] += weight * (r[3] * nx + r[4] * ny + r[5] * nz);
            sums[at + NORMAL + 2] += weight * (r[6] * nx + r[7] * ny + r[8] * nz);
            if (sums[at + LAST_VIEW] !== viewIndex + 1) sums[at + VIEWS]++;
            sums[at + LAST_VIEW] = viewIndex + 1;
            if (!hasColor) continue;
            for (let channel = 0; channel < 3; channel++) sums[at + COLOR + channel] += weight * color[3 * i + channel];
            sums[at + COLOR_WEIGHT] += weight;
          }
        }
      }
    }
  }
}
