import { workspace } from '../kernels/workspace.js';
import { type Lens, rayTable } from './lens.js';

/** Points with unit normals, as flat xyz arrays. */
export interface PointCloud {
  points: Float32Array;
  normals: Float32Array;
}

interface DepthCloud extends PointCloud {
  /** The index of each point's pixel. */
  pixels: Uint32Array;
}

/** Neighbours further apart in depth than this many pixel widths are on different surfaces (a slope of 80°). */
const EDGE_SLOPE = 5.7;
const EDGE_NOISE_M = 0.01;

/** The largest step in depth between neighbouring pixels of one surface. */
export function depthEdgeStep(lens: Lens, depth: number): number {
  return EDGE_NOISE_M + (EDGE_SLOPE * depth) / lens.fx;
}

/** A copy of a depth image (metres, 0 for none) without the pixels beside a depth edge, which mix two surfaces. */
export function withoutDepthEdges(lens: Lens, depth: Float32Array): Float32Array {
  const { width, height } = lens;
  const kept = depth.slice();
  const separate = (a: number, b: number): void => {
    if (depth[b] > 0 && Math.abs(depth[a] - depth[b]) > depthEdgeStep(lens, depth[a])) kept[a] = kept[b] = 0;
  };
  for (let v = 0, i = 0; v < height; v++) {
    for (let u = 0; u < width; u++, i++) {
      if (depth[i] === 0) continue;
      if (u + 1 < width) separate(i, i + 1);
      if (v + 1 < height) separate(i, i + width);
    }
  }
  return kept;
}

/**
 * Every `stride`th pixel of a depth image (metres) as a point in the sensor's frame. Its normal faces the sensor and
 * comes from the principal components of a 5x5 lattice of neighbours, `spread` pixels apart.
 */
export function depthToCloud(lens: Lens, depth: Float32Array, stride: number, spread = 2): DepthCloud {
  const { width, height } = lens;
  const columns = Math.ceil(width / stride);
  const lanes = 4 * Math.ceil(columns / 4);
  const margin = 2 * spread;
  const rowLength = lanes * stride + 2 * margin;
  const planeLength = rowLength * (height + 2 * margin);
  const { kernels, planes, fitted } = workspace({
    planes: [Float32Array, 3 * planeLength],
    fitted: [Float32Array, 3 * lanes],
  });
  unprojectInto(planes.fill(Number.NaN), lens, depth, margin * (rowLength + 1), rowLength);

  const capacity = columns * Math.ceil(height / stride);
  const cloud = {
    points: new Float32Array(3 * capacity),
    normals: new Float32Array(3 * capacity),
    pixels: new Uint32Array(capacity),
  };
  const reach = [spread * EDGE_NOISE_M, (spread * EDGE_SLOPE) / lens.fx] as const;
  let count = 0;
  for (let v = 0; v < height; v += stride) {
    const first = (v + margin) * rowLength + margin;
    const address = planes.byteOffset + 4 * first;
    kernels.fitNormals(address, 4 * planeLength, 4 * rowLength, columns, stride, spread, ...reach, fitted.byteOffset);
    count = appendRow(cloud, count, planes.subarray(first), planeLength, fitted, v * width, columns, stride);
  }
  const { points, normals, pixels } = cloud;
  return { points: points.slice(0, 3 * count), normals: normals.slice(0, 3 * count), pixels: pixels.slice(0, count) };
}

/** Fills one plane each for x, y and z, with the first pixel at `start`. */
function unprojectInto(planes: Float32Array, lens: Lens, depth: Float32Array, start: number, rowLength: number): void {
  const { width, height } = lens;
  const rays = rayTable(lens);
  const planeLength = (planes.length / 3) | 0;
  for (let v = 0, i = 0; v < height; v++) {
    for (let u = 0, at = start + v * rowLength; u < width; u++, i++, at++) {
      if (!(depth[i] > 0) || Number.isNaN(rays[2 * i])) continue;
      planes[at] = rays[2 * i] * depth[i];
      planes[at + planeLength] = rays[2 * i + 1] * depth[i];
      planes[at + 2 * planeLength] = depth[i];
    }
  }
}

/** Adds the points of a row that have a normal, turned to face the sensor. Returns the new count. */
function appendRow(
  { points, normals, pixels }: DepthCloud,
  countBefore: number,
  row: Float32Array,
  planeLength: number,
  fitted: Float32Array,
  firstPixel: number,
  columns: number,
  stride: number,
): number {
  const lanes = (fitted.length / 3) | 0;
  let count = countBefore;
  for (let column = 0; column < columns; column++) {
    const x = row[column * stride];
    const y = row[column * stride + planeLength];
    const z = row[column * stride + 2 * planeLength];
    const facing = x * fitted[column] + y * fitted[column + lanes] + z * fitted[column + 2 * lanes];
    if (Number.isNaN(facing)) continue;
    points[3 * count] = x;
    points[3 * count + 1] = y;
    points[3 * count + 2] = z;
    const sign = facing > 0 ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) normals[3 * count + axis] = sign * fitted[column + axis * lanes];
    pixels[count++] = firstPixel + column * stride;
  }
  return count;
}
