import { isInImage, type Lens, projectInto, rayTable } from '../geometry/lens.js';
import { IDENTITY, transformInto } from '../math/rigid.js';
import type { Vec2, Vec3 } from '../math/vec3.js';
import type { Image } from './image.js';
import type { SensorModel } from './sensor.js';

/** A point this much further, by share, than the nearest one in its colour pixel is hidden. */
export const OCCLUSION_MARGIN = 0.04;

/** The model of a sensor whose driver resamples colour onto the depth image. */
export function registeredToDepth(depthLens: Lens): SensorModel {
  return { depthLens, color: { lens: depthLens, colorFromDepth: IDENTITY } };
}

/**
 * The colour pixel (u, v) of each depth pixel. NaN where there is none, which includes the points that the colour
 * camera cannot see from its place beside the depth camera.
 */
export function colorPixelsOf({ depthLens, color }: SensorModel, depth: Float32Array): Float32Array {
  const pixels = new Float32Array(2 * depth.length).fill(Number.NaN);
  if (!color) return pixels;
  const cellSize = Math.max(1, color.lens.fx / depthLens.fx);
  const columns = Math.ceil(color.lens.width / cellSize) + 1;
  const nearest = new Float32Array(columns * (Math.ceil(color.lens.height / cellSize) + 1));
  const cells = new Int32Array(depth.length);
  projectAll(color, rayTable(depthLens), depth, pixels);
  findNearest(pixels, depth, cellSize, columns, cells, nearest);
  dropHidden(pixels, depth, cells, nearest);
  return pixels;
}

function projectAll(
  { lens, colorFromDepth }: NonNullable<SensorModel['color']>,
  rays: Float32Array,
  depth: Float32Array,
  pixels: Float32Array,
): void {
  const point: Vec3 = [0, 0, 0];
  const pixel: Vec2 = [0, 0];
  for (let i = 0; i < depth.length; i++) {
    const z = depth[i];
    transformInto(colorFromDepth, rays[2 * i] * z, rays[2 * i + 1] * z, z, point);
    const isSeen =
      z > 0 && projectInto(lens, point[0], point[1], point[2], pixel) && isInImage(lens, pixel[0], pixel[1]);
    if (!isSeen) continue;
    pixels[2 * i] = pixel[0];
    pixels[2 * i + 1] = pixel[1];
  }
}

/** Notes each point's cell of the colour image, and the least depth in each cell. */
function findNearest(
  pixels: Float32Array,
  depth: Float32Array,
  cellSize: number,
  columns: number,
  cells: Int32Array,
  nearest: Float32Array,
): void {
  nearest.fill(Number.POSITIVE_INFINITY);
  for (let i = 0; i < depth.length; i++) {
    if (Number.isNaN(pixels[2 * i])) continue;
    cells[i] = Math.round(pixels[2 * i + 1] / cellSize) * columns + Math.round(pixels[2 * i] / cellSize);
    nearest[cells[i]] = Math.min(nearest[cells[i]], depth[i]);
  }
}

function dropHidden(pixels: Float32Array, depth: Float32Array, cells: Int32Array, nearest: Float32Array): void {
  for (let i = 0; i < depth.length; i++)
    if (depth[i] > nearest[cells[i]] * (1 + OCCLUSION_MARGIN)) pixels[2 * i] = pixels[2 * i + 1] = Number.NaN;
}

/** An RGB image of the colour camera, resampled onto the depth image's grid. */
export function colorOnDepthGrid(model: SensorModel, depth: Float32Array, image: Image): Uint8Array {
  const pixels = colorPixelsOf(model, depth);
  const color = new Uint8Array(3 * depth.length);
  for (let i = 0; i < depth.length; i++) {
    if (Number.isNaN(pixels[2 * i])) continue;
    const at = 3 * (Math.round(pixels[2 * i + 1]) * image.width + Math.round(pixels[2 * i]));
    for (let channel = 0; channel < 3; channel++) color[3 * i + channel] = image.data[at + channel];
  }
  return color;
}
