import type { PointCloud } from '../../shared/geometry/depth-image.js';
import { CellTable, withRoomFor } from './cell-table.js';
import type { Surfels } from './surfels.js';

export const VOXEL_M = 0.025;
export const BLOCK_SIDE = 8;
export const BLOCK_VOXELS = BLOCK_SIDE ** 3;
/** Per voxel: the weight, the weighted distance, the nearest surfel's closeness, and its index. */
export const VOXEL_FIELDS = 4;
/** Each surfel reaches this many voxels along each axis, so sheets up to two voxels apart become one. */
const REACH = 4;
const MIN_KERNEL = 0.01;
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
  voxels = new Float32Array(USUAL_BLOCKS * BLOCK_VOXELS * VOXEL_FIELDS);
  /** Of all surfels so far. */
  points = new Float32Array(0);
  colors = new Uint8Array(0);

  integrate({ points, normals, weights, colors }: Pick<Surfels, 'points' | 'normals' | 'weights' | 'colors'>): void {
    const first = this.points.length / 3;
    this.points = joined(new Float32Array(this.points.length + points.length), this.points, points);
    this.colors = joined(new Uint8Array(this.colors.length + colors.length), this.colors, colors);
    // For each axis and step: the kernel, the distance along the normal, the side of a block's border, the place in the block.
    const kernel = new Float64Array(3 * REACH);
    const along = new Float64Array(3 * REACH);
    const side = new Int32Array(3 * REACH);
    const place = new Int32Array(3 * REACH);
    const low = new Int32Array(3);
    const starts = new Int32Array(8);
    for (let i = 0; i < weights.length; i++) {
      for (let axis = 0; axis < 3; axis++) {
        const position = points[3 * i + axis] / VOXEL_M;
        const base = Math.floor(position) - 1;
        low[axis] = base >> 3;
        for (let k = 0, at = axis * REACH; k < REACH; k++, at++) {
          const gap = base + k - position;
          const falloff = 1.001 - (gap * gap) / 4;
          kernel[at] = falloff * falloff * falloff * falloff;
          along[at] = gap * VOXEL_M * normals[3 * i + axis];
          side[at] = (((base + k) >> 3) - low[axis]) << axis;
          place[at] = (((base + k) & 7) << (3 * axis)) * VOXEL_FIELDS;
        }
      }
      const crossed = side[REACH - 1] | side[2 * REACH - 1] | side[3 * REACH - 1];
      for (let corner = 0; corner < 8; corner++)
        if ((corner & crossed) === corner)
          starts[corner] = this.startOfBlock(
            low[0] + (corner & 1),
            low[1] + ((corner >> 1) & 1),
            low[2] + (corner >> 2),
          );

      const { voxels } = this;
      const weight = weights[i] / (1 + weights[i] / FULL_WEIGHT);
      for (let z = 2 * REACH; z < 3 * REACH; z++) {
        for (let y = REACH; y < 2 * REACH; y++) {
          const rowKernel = kernel[y] * kernel[z];
          if (rowKernel < MIN_KERNEL) continue;
          const rowAlong = along[y] + along[z];
          const rowSide = side[y] | side[z];
          const rowPlace = place[y] + place[z];
          for (let x = 0; x < REACH; x++) {
            const at = starts[rowSide | side[x]] + rowPlace + place[x];
            const closeness = rowKernel * kernel[x];
            voxels[at] += weight * closeness;
            voxels[at + 1] += weight * closeness * (rowAlong + along[x]);
            if (closeness > voxels[at + 2]) {
              voxels[at + 2] = closeness;
              voxels[at + 3] = first + i;
            }
          }
        }
      }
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

  private startOfBlock(x: number, y: number, z: number): number {
    const start = this.blocks.add(x, y, z) * BLOCK_VOXELS * VOXEL_FIELDS;
    if (start >= this.voxels.length) this.voxels = withRoomFor(this.voxels, start + BLOCK_VOXELS * VOXEL_FIELDS);
    return start;
  }
}

function joined<A extends Float32Array | Uint8Array>(
  target: A,
  first: ArrayLike<number>,
  second: ArrayLike<number>,
): A {
  target.set(first);
  target.set(second, first.length);
  return target;
}
