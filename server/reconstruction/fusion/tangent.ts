/** Three pixels in a row are on one surface while they bend by less than this share of an edge's step. */
const MAX_BEND = 0.3;

/**
 * How a surface moves from one pixel to the next along one axis of a depth image. It uses only pixels on the same side of
 * any edge, so that surfaces keep their rims.
 */
export class Tangent {
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
  /** Set before each search: the largest change in depth between neighbours on one surface. */
  step = Number.NaN;

  /** `pitch` is the step in the image's array along the axis, and `size` the axis's length. */
  constructor(
    private readonly depth: Float32Array,
    private readonly rays: Float32Array,
    private readonly pitch: number,
    private readonly size: number,
  ) {}

  get length(): number {
    return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
  }

  /** Looks up to twice `widest` pixels each way. False for a flying pixel, which continues neither side. */
  findAt(pixel: number, position: number, widest: number): boolean {
    const { depth, pitch, size, step } = this;
    const z = depth[pixel];
    for (let reach = widest; ; reach = 1) {
      const half = reach * pitch;
      const before = position >= 2 * reach ? depth[pixel - 2 * half] : 0;
      const after = position + 2 * reach < size ? depth[pixel + 2 * half] : 0;
      const limit = 2 * reach * step;
      const hasBefore = before > 0 && Math.abs(before - z) < limit;
      const hasAfter = after > 0 && Math.abs(after - z) < limit;
      if (hasBefore && hasAfter && Math.abs(before + after - 2 * z) < MAX_BEND * step)
        return this.span(pixel - 2 * half, pixel + 2 * half);
      const bendBefore = hasBefore ? Math.abs(z + before - 2 * depth[pixel - half]) : step;
      const bendAfter = hasAfter ? Math.abs(z + after - 2 * depth[pixel + half]) : step;
      if (Math.min(bendBefore, bendAfter) < MAX_BEND * step)
        return bendBefore < bendAfter ? this.span(pixel - 2 * half, pixel) : this.span(pixel, pixel + 2 * half);
      if (reach === 1) return false;
    }
  }

  private span(from: number, to: number): true {
    const { depth, rays } = this;
    const perPixel = this.pitch / (to - from);
    this.x = (rays[2 * to] * depth[to] - rays[2 * from] * depth[from]) * perPixel;
    this.y = (rays[2 * to + 1] * depth[to] - rays[2 * from + 1] * depth[from]) * perPixel;
    this.z = (depth[to] - depth[from]) * perPixel;
    return true;
  }
}
