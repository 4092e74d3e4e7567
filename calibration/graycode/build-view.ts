import { colorPixelsOf } from '../../shared/devices/color-mapping.js';
import type { Region } from '../../shared/devices/image.js';
import { depthToCloud, withoutDepthEdges } from '../../shared/geometry/depth-image.js';
import type { Vec2 } from '../../shared/math/vec3.js';
import type { DepthEdge, View } from '../../shared/rig/observations.js';
import type { CapturedProjector, CapturedSensor } from '../capture.js';
import { findDepthEdges } from '../color/depth-edges.js';
import { lotOf, where } from '../correspondences.js';
import { type CodeMap, decodeGrayCodes } from './decode.js';
import { clippedShare } from './exposure.js';
import { type StripeImages, sightEdges } from './sight-edges.js';

const MAX_POINTS = 60_000;
/** A pixel whose depth wanders by more than this share of its distance is a reflection, an edge or something moving. */
const MAX_RELATIVE_NOISE = 0.012;
/** In grey levels. A code's variance falls with the square of its contrast, until other errors take over around here. */
const HALF_CONFIDENCE_CONTRAST = 40;

export interface SensorPoints {
  points: Float32Array;
  normals: Float32Array;
  sources: Uint32Array;
  /** By depth pixel. */
  colorPixels: Float32Array;
  edges: DepthEdge[];
}

const pointsBySensor = new WeakMap<CapturedSensor, SensorPoints>();

/** Remembered for each sensor, so that it can be done while images are still being read. */
export function steadyPoints(sensor: CapturedSensor): SensorPoints {
  const known = pointsBySensor.get(sensor);
  if (known) return known;
  const { model, scan } = sensor;
  const steady = withoutDepthEdges(model.depthLens, scan.depth);
  for (let i = 0; i < steady.length; i++) if (!(scan.noise[i] <= MAX_RELATIVE_NOISE * steady[i])) steady[i] = 0;
  const { points, normals, pixels } = depthToCloud(model.depthLens, steady, 1);
  const edges = findDepthEdges(model.depthLens, scan.depth);
  const result = { points, normals, sources: pixels, colorPixels: colorPixelsOf(model, scan.depth), edges };
  pointsBySensor.set(sensor, result);
  return result;
}

/** Decodes what a sensor saw of a projector, and pairs each steady depth pixel with the projector pixel that lit it. */
export function buildView(
  sensor: CapturedSensor,
  projector: CapturedProjector,
  region: Region,
  frames: Uint8Array[],
  isMirrored = false,
): View {
  const codes = decodeGrayCodes(frames, projector);
  const { colorPixels, edges, ...cloud } = steadyPoints(sensor);
  const { color, depthLens } = sensor.model;
  const window = halfWindow(Math.ceil((0.6 * (color?.lens.fx ?? 1)) / depthLens.fx));
  const pixels = new Float32Array(2 * cloud.sources.length);
  const confidences = new Float32Array(cloud.sources.length);
  const isLit = new Uint8Array(cloud.sources.length);
  const code: Vec2 = [0, 0];
  const readLots = (from: number, to: number): number => {
    let count = 0;
    for (let i = 0; i < isLit.length; i++) {
      const source = cloud.sources[i];
      if (lotOf(source) < from || lotOf(source) >= to) continue;
      const fromLeft = colorPixels[2 * source] - region.x;
      const x = isMirrored ? region.width - 1 - fromLeft : fromLeft;
      const y = colorPixels[2 * source + 1] - region.y;
      if (!sampleCodes(codes, region, window, x, y, code)) continue;
      const contrast = codes.contrast[Math.round(y) * region.width + Math.round(x)];
      confidences[i] = contrast ** 2 / (contrast ** 2 + HALF_CONFIDENCE_CONTRAST ** 2);
      pixels[2 * i] = code[0];
      pixels[2 * i + 1] = code[1];
      isLit[i] = 1;
      count++;
    }
    return count;
  };
  // A share that is safe even if all are lit tells how many are, and so how many more to read.
  const safeShare = MAX_POINTS / isLit.length;
  const found = readLots(0, safeShare);
  if (safeShare < 1) readLots(safeShare, (safeShare * MAX_POINTS) / found);
  const images = { region, frames, codes, isMirrored };
  return {
    ...where({ ...cloud, pixels, confidences }, (i) => isLit[i] === 1),
    sensor: sensor.name,
    projector: projector.name,
    clippedShare: clippedShare(frames),
    edges: sightEdges(sensor.model, edges, images),
    depthless: lightWithoutDepth(images, window, colorPixels),
  };
}

/** The codes in the middle of each cell of the colour image that no depth pixel falls in. */
function lightWithoutDepth(
  { codes, region, isMirrored }: StripeImages,
  window: HalfWindow,
  colorPixels: Float32Array,
): Float32Array {
  const cellSize = 2 * window.radius + 1;
  const [columns, rows] = [Math.floor(region.width / cellSize), Math.floor(region.height / cellSize)];
  const hasDepth = new Uint8Array(columns * rows);
  for (let i = 0; i < colorPixels.length; i += 2) {
    const column = Math.floor((colorPixels[i] - region.x) / cellSize);
    const row = Math.floor((colorPixels[i + 1] - region.y) / cellSize);
    if (column >= 0 && column < columns && row >= 0 && row < rows) hasDepth[row * columns + column] = 1;
  }
  const found: number[] = [];
  const code: Vec2 = [0, 0];
  for (let cell = 0; cell < hasDepth.length; cell++) {
    const x = (cell % columns) * cellSize + window.radius;
    const y = Math.floor(cell / columns) * cellSize + window.radius;
    if (!hasDepth[cell] && sampleCodes(codes, region, window, isMirrored ? region.width - 1 - x : x, y, code))
      found.push(region.x + x, region.y + y, ...code);
  }
  return Float32Array.from(found);
}

interface HalfWindow {
  radius: number;
  /** One of each pair of opposite offsets. */
  across: Int32Array;
  down: Int32Array;
}

function halfWindow(radius: number): HalfWindow {
  const offsets: Vec2[] = [];
  for (let dy = 0; dy <= radius; dy++) for (let dx = dy === 0 ? 1 : -radius; dx <= radius; dx++) offsets.push([dx, dy]);
  const [across, down] = [0, 1].map((axis) => Int32Array.from(offsets, (offset) => offset[axis]));
  return { radius, across, down };
}

/** In projector pixels, on top of what the local slope explains. */
const NEIGHBOUR_TOLERANCE = 4;
const MIN_AGREEING_SHARE = 0.7;

/**
 * The code at a fractional camera position. Opposite neighbours are averaged, which cancels the slope and smooths the
 * stripes' steps. False where too few of them agree, as in noise and at the edge of a shadow.
 */
function sampleCodes(
  codes: CodeMap,
  { width, height }: Region,
  { radius, across, down }: HalfWindow,
  x: number,
  y: number,
  out: Vec2,
): boolean {
  const col = Math.round(x);
  const row = Math.round(y);
  if (!(col >= radius && row >= radius && col < width - radius && row < height - radius)) return false;
  const centre = row * width + col;
  const { contrast } = codes;
  if (contrast[centre] === 0) return false;
  for (let axis = 0; axis < 2; axis++) {
    const { positions, step } = axis === 0 ? codes.columns : codes.rows;
    const value = step * positions[centre];
    let total = value;
    let agreeing = 0;
    let slopeX = 0;
    let slopeY = 0;
    let spanX = 1e-9;
    let spanY = 1e-9;
    for (let k = 0; k < across.length; k++) {
      const dx = across[k];
      const dy = down[k];
      const offset = dy * width + dx;
      if (contrast[centre + offset] === 0 || contrast[centre - offset] === 0) continue;
      const ahead = step * positions[centre + offset];
      const behind = step * positions[centre - offset];
      const rise = (ahead - behind) / 2;
      if (!(Math.abs((ahead + behind) / 2 - value) <= NEIGHBOUR_TOLERANCE + 0.3 * Math.abs(rise))) continue;
      agreeing++;
      total += ahead + behind;
      slopeX += dx * rise;
      slopeY += dy * rise;
      spanX += dx * dx;
      spanY += dy * dy;
    }
    if (agreeing < MIN_AGREEING_SHARE * across.length) return false;
    out[axis] = total / (2 * agreeing + 1) + ((x - col) * slopeX) / spanX + ((y - row) * slopeY) / spanY;
  }
  return true;
}
