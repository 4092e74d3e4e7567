import { cornersOf, type RayHit, type Solid, SolidProbe } from '../scene/solids.js';
import { inner, intoDevice, minus, type Vector } from '../vectors.js';
import { Imager, type Optics } from './optics.js';

export const NOTHING = 0xffff;
const TILE = 32;

/** What every pixel of a device faces in the still room. It is cast once, which makes patterns and people cheap. */
export class Sight {
  /** Room directions, one metre long along the optical axis. */
  readonly rays: Float32Array;
  /** Along the optical axis; 0 where nothing is hit. */
  readonly depths: Float32Array;
  readonly normals: Float32Array;
  readonly solids: Uint16Array;

  constructor(
    readonly optics: Optics,
    solids: Solid[],
  ) {
    const { width, height, stance } = optics;
    this.rays = new Float32Array(3 * width * height);
    this.depths = new Float32Array(width * height);
    this.normals = new Float32Array(3 * width * height);
    this.solids = new Uint16Array(width * height).fill(NOTHING);
    const imager = new Imager(optics);
    const probes = solids.map((solid) => new SolidProbe(solid, stance.origin));
    const corners = solids.map((solid) =>
      cornersOf(solid).map((corner) => intoDevice(stance, minus(corner, stance.origin))),
    );
    for (let top = 0; top < height; top += TILE) {
      for (let left = 0; left < width; left += TILE)
        this.castTile(imager, left, top, probes, candidatesFor(imager, left, top, corners));
    }
  }

  pointAt(pixel: number): Vector {
    const { origin } = this.optics.stance;
    const depth = this.depths[pixel];
    return [
      origin[0] + depth * this.rays[3 * pixel],
      origin[1] + depth * this.rays[3 * pixel + 1],
      origin[2] + depth * this.rays[3 * pixel + 2],
    ];
  }

  normalAt(pixel: number): Vector {
    return [this.normals[3 * pixel], this.normals[3 * pixel + 1], this.normals[3 * pixel + 2]];
  }

  /** The cosine between a pixel's ray and the normal of what it sees. */
  facingAt(pixel: number): number {
    const { rays, normals } = this;
    const x = rays[3 * pixel];
    const y = rays[3 * pixel + 1];
    const z = rays[3 * pixel + 2];
    const along = x * normals[3 * pixel] + y * normals[3 * pixel + 1] + z * normals[3 * pixel + 2];
    return Math.max(0, -along / Math.sqrt(x * x + y * y + z * z));
  }

  private castTile(imager: Imager, left: number, top: number, probes: SolidProbe[], candidates: number[]): void {
    const { width, height, stance } = this.optics;
    const { right, down, forward } = stance;
    const hit: RayHit = { distance: 0, nx: 0, ny: 0, nz: 0 };
    for (let row = top; row < Math.min(height, top + TILE); row++) {
      for (let column = left; column < Math.min(width, left + TILE); column++) {
        if (!imager.toDirection(column, row)) continue;
        const pixel = row * width + column;
        const dx = right[0] * imager.x + down[0] * imager.y + forward[0];
        const dy = right[1] * imager.x + down[1] * imager.y + forward[1];
        const dz = right[2] * imager.x + down[2] * imager.y + forward[2];
        this.rays[3 * pixel] = dx;
        this.rays[3 * pixel + 1] = dy;
        this.rays[3 * pixel + 2] = dz;
        hit.distance = 1e9;
        for (let k = 0; k < candidates.length; k++)
          if (probes[candidates[k]].cast(dx, dy, dz, hit)) this.solids[pixel] = candidates[k];
        if (this.solids[pixel] === NOTHING) continue;
        this.depths[pixel] = hit.distance;
        this.normals[3 * pixel] = hit.nx;
        this.normals[3 * pixel + 1] = hit.ny;
        this.normals[3 * pixel + 2] = hit.nz;
      }
    }
  }
}

/** The solids that are not wholly outside one side of a tile's pyramid of rays. */
function candidatesFor(imager: Imager, left: number, top: number, corners: Vector[][]): number[] {
  const xs: number[] = [];
  const ys: number[] = [];
  for (const [column, row] of [
    [left - 2, top - 2],
    [left + TILE + 1, top - 2],
    [left - 2, top + TILE + 1],
    [left + TILE + 1, top + TILE + 1],
  ]) {
    if (!imager.toDirection(column, row)) return [...corners.keys()];
    xs.push(imager.x);
    ys.push(imager.y);
  }
  const inwards: Vector[] = [
    [1, 0, -Math.min(...xs)],
    [-1, 0, Math.max(...xs)],
    [0, 1, -Math.min(...ys)],
    [0, -1, Math.max(...ys)],
    [0, 0, 1],
  ];
  return [...corners.keys()].filter((solid) =>
    inwards.every((side) => corners[solid].some((corner) => inner(side, corner) > 0)),
  );
}
