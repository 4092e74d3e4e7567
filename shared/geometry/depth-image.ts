import { workspace } from '../kernels/workspace.js';
import { type Lens, rayTable } from './lens.js';

/** Points with unit normals, as flat xyz arrays. */
export interface PointCloud {
  points: Float32Array;
  normals: Float32Array;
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
export function depthToCloud(
  lens: Lens,
  depth: Float32Array,
  stride: number,
  spread = 2,
): PointCloud & { pixels: Uint32Array } {
  const { width, height } = lens;
  const rays = rayTable(lens);
  const columns = Math.ceil(width / stride);
  const lanes = 4 * Math.ceil(columns / 4);
  const margin = 2 * spread;
  const rowLength = lanes * stride + 2 * margin;
  const planeLength = rowLength * (height + 2 * margin);
  const { kernels, planes, fitted } = workspace({
    planes: [Float32Array, 3 * planeLength],
    fitted: [Float32Array, 3 * lanes],
  });
  planes.fill(Number.NaN);
  for (let v = 0, i = 0; v < height; v++) {
    for (let u = 0, at = (v + margin) * rowLength + margin; u < width; u++, i++, at++) {
      if (!(depth[i] > 0) || Number.isNaN(rays[2 * i])) continue;
      planes[at] = rays[2 * i] * depth[i];
      planes[at + planeLength] = rays[2 * i + 1] * depth[i];
      planes[at + 2 * planeLength] = depth[i];
    }
  }

  const capacity = columns * Math.ceil(height / stride);
  const [points, normals] = [new Float32Array(3 * capacity), new Float32Array(3 * capacity)];
  const pixels = new Uint32Array(capacity);
  const reach = [spread * EDGE_NOISE_M, (spread * EDGE_SLOPE) / lens.fx] as const;
  let count = 0;
  for (let v = 0; v < height; v += stride) {
    const first = (v + margin) * rowLength + margin;
    const address = planes.byteOffset + 4 * first;
    kernels.fitNormals(address, 4 * planeLength, 4 * rowLength, columns, stride, spread, ...reach, fitted.byteOffset);
    for (let column = 0; column < columns; column++) {
      let facing = 0;
      for (let axis = 0; axis < 3; axis++) {
        points[3 * count + axis] = planes[first + column * stride + axis * planeLength];
        facing += points[3 * count + axis] * fitted[column + axis * lanes];
      }
      if (Number.isNaN(facing)) continue;
      for (let axis = 0; axis < 3; axis++)
        normals[3 * count + axis] = fitted[column + axis * lanes] * (facing > 0 ? -1 : 1);
      pixels[count++] = v * width + column * stride;
    }
  }
  return { points: points.slice(0, 3 * count), normals: normals.slice(0, 3 * count), pixels: pixels.slice(0, count) };
}
