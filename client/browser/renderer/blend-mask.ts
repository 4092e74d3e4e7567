import { DataTexture, LinearFilter, RedFormat } from 'three';
import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { type Lens, unproject } from '../../../shared/geometry/lens.js';
import { transform } from '../../../shared/math/rigid.js';
import { scale, type Vec2, type Vec3 } from '../../../shared/math/vec3.js';

const MASK_WIDTH = 480;

/** The point of the room that a projector's pixel lights, if the room's model has one there. */
export function litPoint(reach: DepthBuffer, u: number, v: number): Vec3 | null {
  const ray = unproject(reach.lens, u, v);
  const depth = ray ? reach.depthAlong(ray) : Number.POSITIVE_INFINITY;
  return ray && Number.isFinite(depth) ? transform(reach.worldFromDevice, scale(ray, depth)) : null;
}

/** Falls to zero at the edges of the image, so that one projector fades into the next. */
function feather({ width, height }: Lens, [u, v]: Vec2): number {
  const [x, y] = [(u + 0.5) / width, (v + 0.5) / height];
  return x * (1 - x) * y * (1 - y);
}

/** For each pixel of one projector, its share of the light among all projectors that reach the same point. Top row first. */
export function blendMask(own: DepthBuffer, all: DepthBuffer[]): DataTexture {
  const { lens } = own;
  const others = all.filter((reach) => reach !== own);
  const width = others.length > 0 ? MASK_WIDTH : 4;
  const height = Math.ceil((width * lens.height) / lens.width);
  const shares = new Uint8Array(width * height).fill(255);
  const pixel: Vec2 = [0, 0];
  for (let i = 0; i < shares.length; i++) {
    const own2d: Vec2 = [
      (((i % width) + 0.5) * lens.width) / width - 0.5,
      ((Math.floor(i / width) + 0.5) * lens.height) / height - 0.5,
    ];
    const point = litPoint(own, ...own2d);
    if (!point) continue;
    const weight = feather(lens, own2d);
    let total = weight;
    for (const other of others) if (other.sees(point, pixel)) total += feather(other.lens, pixel);
    shares[i] = Math.round((255 * weight) / total);
  }
  return Object.assign(new DataTexture(shares, width, height, RedFormat), {
    minFilter: LinearFilter,
    magFilter: LinearFilter,
    needsUpdate: true,
  });
}
