import { invert, type Rigid, transformInto, transformPoints } from '../math/rigid.js';
import { lerp, pointAt, type Vec2, type Vec3 } from '../math/vec3.js';
import { enclosingPinhole, isInImage, type Lens, projectInto, resizeLens } from './lens.js';
import type { TriangleMesh } from './mesh.js';

const NEAR_M = 0.05;
const DEPTH_TOLERANCE_M = 0.04;
const SAME_SURFACE_RATIO = 0.96;

/** What one device sees of a mesh, rasterised once so that a visibility test costs one look-up. */
export class DepthBuffer {
  readonly deviceFromWorld: Rigid;
  /** The lens of the buffer, which has no distortion. */
  readonly pinhole: Lens;
  /** 1/z, which is linear across a triangle's image; 0 where there is no surface. */
  readonly inverseDepth: Float32Array;
  /** Which triangle each texel shows, or -1. Only kept when it is asked for. */
  readonly triangles: Int32Array | null;
  private readonly point: Vec3 = [0, 0, 0];
  private readonly pixel: Vec2 = [0, 0];

  constructor(
    readonly lens: Lens,
    readonly worldFromDevice: Rigid,
    mesh: TriangleMesh,
    width = 320,
    keepsTriangles = false,
  ) {
    const full = enclosingPinhole(lens);
    this.pinhole = resizeLens(full, width, Math.ceil((width * full.height) / full.width));
    this.deviceFromWorld = invert(worldFromDevice);
    this.inverseDepth = new Float32Array(this.pinhole.width * this.pinhole.height);
    this.triangles = keepsTriangles ? new Int32Array(this.inverseDepth.length).fill(-1) : null;
    const positions = transformPoints(this.deviceFromWorld, mesh.positions);
    const { indices } = mesh;
    for (let i = 0; i < indices.length; i += 3) {
      const a = 3 * indices[i];
      const b = 3 * indices[i + 1];
      const c = 3 * indices[i + 2];
      const inFront =
        Number(positions[a + 2] >= NEAR_M) + Number(positions[b + 2] >= NEAR_M) + Number(positions[c + 2] >= NEAR_M);
      if (inFront === 3) this.rasterise(positions, a, b, c, i / 3);
      else if (inFront > 0) {
        const corners = Float32Array.from(clipToNearPlane([a, b, c].map((at) => pointAt(positions, at / 3))).flat());
        for (let at = 6; at < corners.length; at += 3) this.rasterise(corners, 0, at - 3, at, i / 3);
      }
    }
  }

  /** Whether a world point is in the device's image with nothing in front of it. Writes its pixel. */
  sees(world: Vec3, pixel: Vec2 = this.pixel): boolean {
    const { point, pinhole, inverseDepth } = this;
    transformInto(this.deviceFromWorld, world[0], world[1], world[2], point);
    const [x, y, z] = point;
    if (!projectInto(this.lens, x, y, z, pixel) || !isInImage(this.lens, pixel[0], pixel[1])) return false;
    // The farthest of four texels, so that a slanted surface does not hide itself.
    const at = this.texelBefore(x / z, y / z);
    const below = at + pinhole.width;
    const farthest = Math.min(inverseDepth[at], inverseDepth[at + 1], inverseDepth[below], inverseDepth[below + 1]);
    return (z - DEPTH_TOLERANCE_M) * farthest < 1;
  }

  /** The depth of the first surface along a ray given at z = 1; Infinity where there is none. */
  depthAlong([x, y]: Vec3): number {
    const { fx, fy } = this.pinhole;
    return 1 / this.inverseDepth[this.texelBefore(x + 0.5 / fx, y + 0.5 / fy)];
  }

  /** The triangle at that depth; -1 where there is none. */
  triangleAlong([x, y]: Vec3): number {
    const { fx, fy } = this.pinhole;
    return this.triangles?.[this.texelBefore(x + 0.5 / fx, y + 0.5 / fy)] ?? -1;
  }

  /** One over that depth, between texels, which is exact on a plane. 0 where there is no surface. */
  inverseDepthAlong(ray: Vec3): number {
    const { pinhole, inverseDepth } = this;
    const at = this.texelBefore(ray[0], ray[1]);
    const below = at + pinhole.width;
    const [a, b, c, d] = [inverseDepth[at], inverseDepth[at + 1], inverseDepth[below], inverseDepth[below + 1]];
    // Between a near and a far surface there is nothing.
    if (Math.min(a, b, c, d) < SAME_SURFACE_RATIO * Math.max(a, b, c, d)) return 1 / this.depthAlong(ray);
    const across = ray[0] * pinhole.fx + pinhole.cx - (at % pinhole.width);
    const down = ray[1] * pinhole.fy + pinhole.cy - Math.floor(at / pinhole.width);
    return (1 - down) * (a + across * (b - a)) + down * (c + across * (d - c));
  }

  /** The upper left of the four texels around a ray given at z = 1. */
  texelBefore(x: number, y: number): number {
    const { width, height, fx, fy, cx, cy } = this.pinhole;
    const col = Math.min(width - 2, Math.max(0, Math.floor(x * fx + cx)));
    const row = Math.min(height - 2, Math.max(0, Math.floor(y * fy + cy)));
    return row * width + col;
  }

  /** The corners are given by where they begin in `points`. It allocates nothing, since a hall has many triangles. */
  private rasterise(points: Float32Array, a: number, b: number, c: number, triangle: number): void {
    const { width, height, fx, fy, cx, cy } = this.pinhole;
    const w0 = 1 / points[a + 2];
    const w1 = 1 / points[b + 2];
    const w2 = 1 / points[c + 2];
    const u0 = fx * points[a] * w0 + cx;
    const u1 = fx * points[b] * w1 + cx;
    const u2 = fx * points[c] * w2 + cx;
    const v0 = fy * points[a + 1] * w0 + cy;
    const v1 = fy * points[b + 1] * w1 + cy;
    const v2 = fy * points[c + 1] * w2 + cy;
    const area = (u1 - u0) * (v2 - v0) - (u2 - u0) * (v1 - v0);
    if (area === 0) return;
    const left = Math.max(0, Math.ceil(Math.min(u0, u1, u2)));
    const right = Math.min(width - 1, Math.max(u0, u1, u2));
    const bottom = Math.min(height - 1, Math.max(v0, v1, v2));
    for (let v = Math.max(0, Math.ceil(Math.min(v0, v1, v2))); v <= bottom; v++) {
      for (let u = left; u <= right; u++) {
        const b1 = ((u - u0) * (v2 - v0) - (u2 - u0) * (v - v0)) / area;
        const b2 = ((u1 - u0) * (v - v0) - (u - u0) * (v1 - v0)) / area;
        if (b1 < -1e-6 || b2 < -1e-6 || b1 + b2 > 1 + 1e-6) continue;
        const inverse = w0 + b1 * (w1 - w0) + b2 * (w2 - w0);
        if (!(inverse > this.inverseDepth[v * width + u])) continue;
        this.inverseDepth[v * width + u] = inverse;
        if (this.triangles) this.triangles[v * width + u] = triangle;
      }
    }
  }
}

function clipToNearPlane(corners: Vec3[]): Vec3[] {
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const kept = from[2] >= NEAR_M ? [from] : [];
    if (from[2] >= NEAR_M !== to[2] >= NEAR_M) kept.push(lerp(from, to, (NEAR_M - from[2]) / (to[2] - from[2])));
    return kept;
  });
}
