import { depthEdgeStep, type PointCloud } from '../../shared/geometry/depth-image.js';
import { rayTable } from '../../shared/geometry/lens.js';
import { median } from '../../shared/math/statistics.js';
import { CellTable, withRoomFor } from './cell-table.js';
import type { DepthView } from './depth-view.js';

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
const UNSEEN_GREY = 160;
/** Per voxel: the weight, weighted position (3), normal (3) and colour (3), the colour's weight, the last view and the count of views. */
const FIELDS = 13;
const [NORMAL, COLOR, COLOR_WEIGHT, LAST_VIEW, VIEWS] = [4, 7, 10, 11, 12];

/** Gathers all views into one surfel a voxel, and drops those that more views see through than see. */
export function gatherSurfels(views: DepthView[], voxelM: number): Surfels {
  const grid = new SurfelGrid(voxelM);
  for (const [index, view] of views.entries()) grid.add(view, index);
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
    if (isOutvoted(views, points, count, sums[at + VIEWS])) continue;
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
  const SAFE_SUPPORT = 4;
  if (support >= SAFE_SUPPORT || 2 * support >= views.length) return false;
  let against = 0;
  for (const view of views)
    if (view.look(points[3 * i], points[3 * i + 1], points[3 * i + 2]) === 'through' && ++against > support)
      return true;
  return false;
}

class SurfelGrid {
  readonly table = new CellTable();
  sums = new Float32Array(FIELDS * 1024);

  constructor(private readonly voxelM: number) {}

  add(view: DepthView, viewIndex: number): void {
    const { lens, scan } = view;
    const { depth, noise, color } = scan;
    const { width, height } = lens;
    const { rotation: r, translation: t } = view.worldFromSensor;
    const rays = rayTable(lens);
    const perVoxel = 1 / this.voxelM;
    const stride = this.strideFor(view);
    const across = new Float64Array(3);
    const down = new Float64Array(3);
    for (let v = stride >> 1; v < height; v += stride) {
      for (let u = stride >> 1; u < width; u += stride) {
        const i = v * width + u;
        const z = depth[i];
        if (!(z > 0 && z < MAX_RANGE_M)) continue;
        const sigma = Math.max(noise[i] || 0, MIN_NOISE_M);
        const step = depthEdgeStep(lens, z) + Math.min(sigma, 0.02);
        // Noisier depth needs a longer baseline for its normal.
        const half = Math.min(6, Math.ceil((Math.min(0.03, 0.008 + 1.5 * sigma) * lens.fx) / z));
        if (!tangentInto(depth, rays, i, 1, u, width, half, step, across)) continue;
        if (!tangentInto(depth, rays, i, width, v, height, half, step, down)) continue;
        const x = rays[2 * i] * z;
        const y = rays[2 * i + 1] * z;
        let nx = down[1] * across[2] - down[2] * across[1];
        let ny = down[2] * across[0] - down[0] * across[2];
        let nz = down[0] * across[1] - down[1] * across[0];
        const perLength = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
        nx *= perLength;
        ny *= perLength;
        nz *= perLength;
        const incidence = -(nx * x + ny * y + nz * z) / Math.sqrt(x * x + y * y + z * z);
        if (!(incidence > MIN_INCIDENCE_COSINE)) continue;

        // A far or slanted pixel covers several voxels, and must reach each of them.
        const columns = subsamples(across, stride * perVoxel);
        const rows = subsamples(down, stride * perVoxel);
        const weight = (incidence * (stride * MIN_NOISE_M) ** 2) / (sigma * sigma * columns * rows);
        const hasColor = color !== null && color[3 * i] + color[3 * i + 1] + color[3 * i + 2] > 0;
        for (let row = 0; row < rows; row++) {
          for (let column = 0; column < columns; column++) {
            const a = stride * ((column + 0.5) / columns - 0.5);
            const b = stride * ((row + 0.5) / rows - 0.5);
            const px = x + a * across[0] + b * down[0];
            const py = y + a * across[1] + b * down[1];
            const pz = z + a * across[2] + b * down[2];
            const wx = r[0] * px + r[1] * py + r[2] * pz + t[0];
            const wy = r[3] * px + r[4] * py + r[5] * pz + t[1];
            const wz = r[6] * px + r[7] * py + r[8] * pz + t[2];
            const at =
              FIELDS * this.table.add(Math.floor(wx * perVoxel), Math.floor(wy * perVoxel), Math.floor(wz * perVoxel));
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

  /** Two readings across a voxel are enough. */
  private strideFor({ lens, scan }: DepthView): number {
    const PROBE_STEP = 499;
    const readings: number[] = [];
    for (let i = 0; i < scan.depth.length; i += PROBE_STEP) if (scan.depth[i] > 0) readings.push(scan.depth[i]);
    return Math.max(1, Math.min(8, Math.floor((this.voxelM * lens.fx) / (2 * median(readings))) || 1));
  }
}

function subsamples(tangent: Float64Array, voxelsPerUnit: number): number {
  const voxels = Math.sqrt(tangent[0] ** 2 + tangent[1] ** 2 + tangent[2] ** 2) * voxelsPerUnit;
  return Math.min(MAX_SUBSAMPLES, Math.ceil(voxels));
}

/**
 * Writes how the surface moves from pixel `i` to the next along one image axis, using only pixels on the same side of
 * any edge, so that surfaces keep their rims. False for a flying pixel, which continues neither side.
 */
function tangentInto(
  depth: Float32Array,
  rays: Float32Array,
  i: number,
  pitch: number,
  position: number,
  size: number,
  half: number,
  step: number,
  out: Float64Array,
): boolean {
  let reach = half;
  let before = 0;
  let after = 0;
  for (;;) {
    before = position >= 2 * reach ? bend(depth, i, -pitch, reach, step) : Number.POSITIVE_INFINITY;
    after = position + 2 * reach < size ? bend(depth, i, pitch, reach, step) : Number.POSITIVE_INFINITY;
    if (Math.min(before, after) < 0.4 * step) break;
    if (reach === 1) return false;
    reach = 1;
  }
  const z = depth[i];
  const span = 2 * reach * pitch;
  const isSmooth = before < step && after < step && Math.abs(depth[i - span] + depth[i + span] - 2 * z) < 0.3 * step;
  const from = isSmooth || before <= after ? i - span : i;
  const to = isSmooth || before > after ? i + span : i;
  const perPixel = pitch / (to - from);
  out[0] = (rays[2 * to] * depth[to] - rays[2 * from] * depth[from]) * perPixel;
  out[1] = (rays[2 * to + 1] * depth[to] - rays[2 * from + 1] * depth[from]) * perPixel;
  out[2] = (depth[to] - depth[from]) * perPixel;
  return true;
}

/** How far three pixels in a row are from a straight line; infinite across a hole or an edge. */
function bend(depth: Float32Array, i: number, pitch: number, reach: number, step: number): number {
  const middle = depth[i + reach * pitch];
  const end = depth[i + 2 * reach * pitch];
  const isJoined = middle > 0 && end > 0 && Math.abs(middle - depth[i]) < reach * step;
  return isJoined ? Math.abs(depth[i] + end - 2 * middle) : Number.POSITIVE_INFINITY;
}
