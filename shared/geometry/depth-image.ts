import { type Lens, rayTable } from './lens.js';
import { PlaneFitter } from './plane.js';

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
  const MIN_NEIGHBOURS = 10;
  const rays = rayTable(lens);
  const capacity = Math.ceil(width / stride) * Math.ceil(height / stride);
  const points = new Float32Array(3 * capacity);
  const normals = new Float32Array(3 * capacity);
  const pixels = new Uint32Array(capacity);
  const fitter = new PlaneFitter();
  let count = 0;
  for (let v = 0; v < height; v += stride) {
    for (let u = 0; u < width; u += stride) {
      const i = v * width + u;
      const z = depth[i];
      if (!(z > 0) || Number.isNaN(rays[2 * i])) continue;
      const reach = depthEdgeStep(lens, z) * spread;
      fitter.reset();
      for (let row = v - 2 * spread; row <= v + 2 * spread; row += spread) {
        for (let col = u - 2 * spread; col <= u + 2 * spread; col += spread) {
          if (row < 0 || col < 0 || row >= height || col >= width) continue;
          const j = row * width + col;
          const near = depth[j];
          if (near > 0 && Math.abs(near - z) < reach && !Number.isNaN(rays[2 * j])) {
            fitter.add(rays[2 * j] * near, rays[2 * j + 1] * near, near);
          }
        }
      }
      const plane = fitter.weight >= MIN_NEIGHBOURS ? fitter.fit() : null;
      if (!plane) continue;
      const towardsSensor = plane.offset > 0 ? -1 : 1;
      points[3 * count] = rays[2 * i] * z;
      points[3 * count + 1] = rays[2 * i + 1] * z;
      points[3 * count + 2] = z;
      for (let axis = 0; axis < 3; axis++) normals[3 * count + axis] = plane.normal[axis] * towardsSensor;
      pixels[count++] = i;
    }
  }
  return { points: points.slice(0, 3 * count), normals: normals.slice(0, 3 * count), pixels: pixels.slice(0, count) };
}
