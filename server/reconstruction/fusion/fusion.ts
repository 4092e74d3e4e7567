import type { PointCloud } from '../../../shared/geometry/depth-image.js';
import { workspace } from '../../../shared/kernels/workspace.js';
import { joined } from '../../../shared/math/arrays.js';
import { CellTable, withRoomFor } from './cell-table.js';
import type { Surfels } from './surfels.js';

export const VOXEL_M = 0.025;
export const BLOCK_SIDE = 8;
export const BLOCK_VOXELS = BLOCK_SIDE ** 3;
/** Per voxel: the weight, the weighted distance, the nearest surfel's closeness, and its index. */
export const VOXEL_FIELDS = 4;
/** Each surfel reaches this many voxels along each axis, so sheets up to two voxels apart become one. */
const REACH = 4;
const BLOCK_FIELDS = BLOCK_VOXELS * VOXEL_FIELDS;
/** In surfels. The kernel's memory never shrinks, so it gets a large room in parts. */
const BATCH = 32_768;
/** Room for a usual room, since growing means copying. Untouched pages cost nothing. */
const USUAL_BLOCKS = 4096;
/** Beyond this, more readings no longer make a surfel more trustworthy than its neighbours. */
const FULL_WEIGHT = 200;

/**
 * A sparse truncated signed distance field, positive in the open air. Each voxel holds the weighted mean of its distances
 * to the tangent planes of nearby surfels (Kolluri 2005), which unlike distance along a ray is right up to an edge.
 */
export class DistanceField {
  readonly blocks = new CellTable();
  voxels = new Float32Array(USUAL_BLOCKS * BLOCK_FIELDS);
  /** Of all surfels so far. */
  points = new Float32Array(0);
  colors = new Uint8Array(0);

  integrate({ points, normals, weights, colors }: Pick<Surfels, 'points' | 'normals' | 'weights' | 'colors'>): void {
    const first = this.points.length / 3;
    this.points = joined(Float32Array, [this.points, points]);
    this.colors = joined(Uint8Array, [this.colors, colors]);
    for (let start = 0; start < weights.length; start += BATCH) {
      const end = Math.min(weights.length, start + BATCH);
      const batch = { points: points.subarray(3 * start, 3 * end), normals: normals.subarray(3 * start, 3 * end) };
      this.splat(batch, weights.subarray(start, end), first + start);
    }
  }

  /** Moves integrated points along their normals onto the fused surface, so that sensors which disagree give one sheet. */
  settle({ points, normals }: PointCloud): void {
    const { voxels, blocks } = this;
    for (let i = 0; i < points.length; i += 3) {
      const x = points[i] / VOXEL_M;
      const y = points[i + 1] / VOXEL_M;
      const z = points[i + 2] / VOXEL_M;
      let distance = 0;
      for (let corner = 0; corner < 8; corner++) {
        const cx = Math.floor(x) + (corner & 1);
        const cy = Math.floor(y) + ((corner >> 1) & 1);
        const cz = Math.floor(z) + (corner >> 2);
        const voxel = (cx & 7) | ((cy & 7) << 3) | ((cz & 7) << 6);
        const at = (blocks.find(cx >> 3, cy >> 3, cz >> 3) * BLOCK_VOXELS + voxel) * VOXEL_FIELDS;
        const share = (1 - Math.abs(x - cx)) * (1 - Math.abs(y - cy)) * (1 - Math.abs(z - cz));
        distance += (share * voxels[at + 1]) / voxels[at];
      }
      for (let axis = 0; axis < 3; axis++) points[i + axis] -= (distance || 0) * normals[i + axis];
    }
  }

  /** Lends the kernel the blocks that some surfels reach. */
  private splat(cloud: PointCloud, weights: Float32Array, firstIndex: number): void {
    const count = weights.length;
    const corners = new Int32Array(8 * count);
    const reached = blocksReached(cloud.points, corners);
    const { kernels, ...lent } = workspace({
      points: [Float32Array, 3 * count],
      normals: [Float32Array, 3 * count],
      weights: [Float32Array, count],
      blocks: [Int32Array, 8 * count],
      voxels: [Float32Array, reached.size * BLOCK_FIELDS],
    });
    lent.points.set(cloud.points);
    lent.normals.set(cloud.normals);
    for (let i = 0; i < count; i++) lent.weights[i] = weights[i] / (1 + weights[i] / FULL_WEIGHT);
    const [address, blockBytes] = [lent.voxels.byteOffset, BLOCK_FIELDS * Float32Array.BYTES_PER_ELEMENT];
    for (let i = 0; i < corners.length; i++) lent.blocks[i] = address + corners[i] * blockBytes;
    const { cells } = reached;
    const used = this.blocks.size * BLOCK_FIELDS;
    const starts = Array.from(
      { length: reached.size },
      (_, k) => BLOCK_FIELDS * this.blocks.add(cells[3 * k], cells[3 * k + 1], cells[3 * k + 2]),
    );
    this.voxels = withRoomFor(this.voxels, this.blocks.size * BLOCK_FIELDS);
    for (const [k, start] of starts.entries()) {
      // Reading a new block would cost a page fault, and writing it another.
      if (start >= used) lent.voxels.fill(0, k * BLOCK_FIELDS, (k + 1) * BLOCK_FIELDS);
      else lent.voxels.set(this.voxels.subarray(start, start + BLOCK_FIELDS), k * BLOCK_FIELDS);
    }
    const arrays = [
      lent.points.byteOffset,
      lent.normals.byteOffset,
      lent.weights.byteOffset,
      lent.blocks.byteOffset,
    ] as const;
    kernels.splatSurfels(...arrays, count, firstIndex, VOXEL_M);
    for (const [k, start] of starts.entries())
      this.voxels.set(lent.voxels.subarray(k * BLOCK_FIELDS, (k + 1) * BLOCK_FIELDS), start);
  }
}

/** Numbers the blocks that points reach, and writes each point's numbers by the x, y and z bits of its reach's corners. */
function blocksReached(points: Float32Array, corners: Int32Array): CellTable {
  const reached = new CellTable();
  const crosses = (base: number): number => ((base & 7) + REACH - 1) >> 3;
  for (let i = 0; i < points.length / 3; i++) {
    const x = Math.floor(points[3 * i] / VOXEL_M) - 1;
    const y = Math.floor(points[3 * i + 1] / VOXEL_M) - 1;
    const z = Math.floor(points[3 * i + 2] / VOXEL_M) - 1;
    const crossed = crosses(x) | (crosses(y) << 1) | (crosses(z) << 2);
    for (let corner = 0; corner < 8; corner++)
      if ((corner & crossed) === corner)
        corners[8 * i + corner] = reached.add(
          (x >> 3) + (corner & 1),
          (y >> 3) + ((corner >> 1) & 1),
          (z >> 3) + (corner >> 2),
        );
  }
  return reached;
}
