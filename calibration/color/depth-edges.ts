import { depthEdgeStep } from '../../shared/geometry/depth-image.js';
import { type Lens, unproject } from '../../shared/geometry/lens.js';
import { radians } from '../../shared/math/scalar.js';
import { scale, type Vec2 } from '../../shared/math/vec3.js';
import type { DepthEdge } from '../../shared/rig/observations.js';

/** How far to each side of a depth edge its image is looked for. */
export const EDGE_REACH = radians(0.8);
/** The edge is in the middle of a narrower gap. A gap this wide is a shadow or a dark patch, which begins at the edge. */
export const WIDE_GAP = 3;
/** Covers the shadow that a Kinect v1's emitter leaves beside things. */
const MAX_GAP = 14;
const MIN_STEP_M = 0.06;
/** In `depthEdgeStep`s. A surface that is steeper than this loses its readings before its outline. */
const MAX_NEAR_SLOPE = 0.6;
const DIRECTION_RADIUS = 3;
/** An edge is taken along the axis that crosses it more squarely. */
const MIN_CROSSING_COSINE = 0.7;

/**
 * The outlines in a depth image (metres, 0 for none), about one for each pixel of their length. Creases are left out on
 * purpose: in recorded rooms, skirting boards and light that bounces in corners put them 5 to 10 colour pixels astray.
 */
export function findDepthEdges(lens: Lens, depth: Float32Array): DepthEdge[] {
  const { width, height } = lens;
  const edges: DepthEdge[] = [];
  const tryFrom = (u: number, v: number, du: number, dv: number): void => {
    const room = du > 0 ? width - 1 - u : du < 0 ? u : dv > 0 ? height - 1 - v : v;
    const gap = gapAfter(lens, depth, v * width + u, dv * width + du, Math.min(MAX_GAP, room - 2));
    if (gap < 0) return;
    const near = depth[v * width + u];
    const far = depth[(v + (gap + 1) * dv) * width + u + (gap + 1) * du];
    const outwards = directionAt(lens, depth, u, v, near);
    const reach = gap < WIDE_GAP ? (gap + 1) / 2 : 1;
    const ray = unproject(lens, u + reach * du, v + reach * dv);
    if (ray && outwards[0] * du + outwards[1] * dv > MIN_CROSSING_COSINE)
      edges.push({ point: scale(ray, near), outwards, gap: Math.min(gap, WIDE_GAP), step: 1 / near - 1 / far });
  };
  for (let v = DIRECTION_RADIUS; v < height - DIRECTION_RADIUS; v++) {
    for (let u = DIRECTION_RADIUS; u < width - DIRECTION_RADIUS; u++) {
      const i = v * width + u;
      if (!(depth[i] > 0)) continue;
      const limit = depth[i] + MAX_NEAR_SLOPE * depthEdgeStep(lens, depth[i]);
      if (depth[i + 1] === 0 || depth[i + 1] > limit) tryFrom(u, v, 1, 0);
      if (depth[i - 1] === 0 || depth[i - 1] > limit) tryFrom(u, v, -1, 0);
      if (depth[i + width] === 0 || depth[i + width] > limit) tryFrom(u, v, 0, 1);
      if (depth[i - width] === 0 || depth[i - width] > limit) tryFrom(u, v, 0, -1);
    }
  }
  return edges;
}

/** How many pixels lie between a surface that ends at `i` and a clearly further one. -1 where there is no such pair. */
function gapAfter(lens: Lens, depth: Float32Array, i: number, step: number, maxGap: number): number {
  const near = depth[i];
  const smooth = MAX_NEAR_SLOPE * depthEdgeStep(lens, near);
  if (!(Math.abs(depth[i - step] - near) < smooth)) return -1;
  for (let gap = 0; gap <= maxGap; gap++) {
    const far = depth[i + (gap + 1) * step];
    if (far === 0) continue;
    if (far < near + smooth) return -1;
    const rise = depth[i + (gap + 2) * step] - far;
    if (Math.abs(rise) >= MAX_NEAR_SLOPE * depthEdgeStep(lens, far)) continue;
    // One slanted surface with a hole in it also seems to step.
    const slope = Math.max(0, rise, near - depth[i - step]);
    return far - near > MIN_STEP_M + (gap + 1) * slope + smooth ? gap : -1;
  }
  return -1;
}

/** Away from the centre of the nearer thing's pixels in a disc. */
function directionAt(lens: Lens, depth: Float32Array, u: number, v: number, near: number): Vec2 {
  const limit = near + MIN_STEP_M;
  let x = 0;
  let y = 0;
  for (let dy = -DIRECTION_RADIUS; dy <= DIRECTION_RADIUS; dy++) {
    for (let dx = -DIRECTION_RADIUS; dx <= DIRECTION_RADIUS; dx++) {
      const reading = depth[(v + dy) * lens.width + u + dx];
      if (dx * dx + dy * dy > DIRECTION_RADIUS ** 2 + 1 || !(reading > 0 && reading < limit)) continue;
      x -= dx;
      y -= dy;
    }
  }
  const size = Math.sqrt(x * x + y * y) || 1;
  return [x / size, y / size];
}
