import type { TriangleMesh } from '../../shared/geometry/mesh.js';
import { BLOCK_SIDE, type Block, blockKey, type DistanceField, VOXEL_FIELDS, VOXEL_M } from './fusion.js';

export interface DenseMesh extends TriangleMesh {
  normals: Float32Array;
  colors: Uint8Array;
}

const PADDED = BLOCK_SIDE + 1;
const UNSEEN_GREY = 128;
/** A cell's corners are numbered by their x, y and z bits. */
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((from) =>
  [1, 2, 4].filter((bit) => !(from & bit)).map((bit) => [from, from | bit]),
);
const CORNER_STEPS = [0, 1, 2, 3, 4, 5, 6, 7].map(
  (c) => ((c & 1) + ((c >> 1) & 1) * PADDED + (c >> 2) * PADDED ** 2) * VOXEL_FIELDS,
);
const cellKey = (x: number, y: number, z: number): number => ((x + 4096) * 8192 + (y + 4096)) * 8192 + (z + 4096);

/** The field's zero surface, with one vertex in each cell that it crosses (Gibson 1998). */
export function extractSurface(field: DistanceField): DenseMesh {
  const positions: number[] = [];
  const normals: number[] = [];
  const colors: number[] = [];
  const vertexOfCell = new Map<number, number>();
  const crossings: { cell: number[]; signs: number }[] = [];
  const distances = new Float64Array(8);
  const voxels = new Float32Array(PADDED ** 3 * VOXEL_FIELDS);

  for (const block of field.blocks.values()) {
    copyWithNeighbours(field, block, voxels);
    for (let index = 0; index < BLOCK_SIDE ** 3; index++) {
      const base = ((index & 7) + ((index >> 3) & 7) * PADDED + (index >> 6) * PADDED ** 2) * VOXEL_FIELDS;
      let signs = 0;
      let known = 0;
      for (; known < 8 && voxels[base + CORNER_STEPS[known]] > 0; known++) {
        distances[known] = voxels[base + CORNER_STEPS[known] + 1] / voxels[base + CORNER_STEPS[known]];
        if (distances[known] < 0) signs |= 1 << known;
      }
      if (known < 8 || signs === 0 || signs === 255) continue;

      const cell = [
        block.corner[0] + (index & 7),
        block.corner[1] + ((index >> 3) & 7),
        block.corner[2] + (index >> 6),
      ];
      vertexOfCell.set(cellKey(cell[0], cell[1], cell[2]), positions.length / 3);
      crossings.push({ cell, signs });
      positions.push(...meanCrossing(distances).map((offset, axis) => (cell[axis] + offset) * VOXEL_M));
      const total = (fieldIndex: number): number =>
        CORNER_STEPS.reduce((sum, step) => sum + voxels[base + step + fieldIndex], 0);
      const normal = [total(2), total(3), total(4)];
      const norm = Math.hypot(...normal) || 1;
      normals.push(...normal.map((value) => value / norm));
      const colorWeight = total(8);
      colors.push(...[5, 6, 7].map((channel) => (colorWeight > 0 ? total(channel) / colorWeight : UNSEEN_GREY)));
    }
  }
  const indices = crossings.flatMap(({ cell, signs }) => quadsAt(cell, signs, vertexOfCell));
  return {
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    colors: new Uint8Array(colors),
    indices: new Uint32Array(indices),
  };
}

function copyWithNeighbours(field: DistanceField, { corner }: Block, padded: Float32Array): void {
  const [bx, by, bz] = corner.map((value) => value / BLOCK_SIDE);
  const neighbours = CORNER_STEPS.map(
    (_, c) => field.blocks.get(blockKey(bx + (c & 1), by + ((c >> 1) & 1), bz + (c >> 2)))?.voxels,
  );
  for (let z = 0, to = 0; z < PADDED; z++) {
    for (let y = 0; y < PADDED; y++) {
      for (let x = 0; x < PADDED; x++) {
        const source = neighbours[(x >> 3) | ((y >> 3) << 1) | ((z >> 3) << 2)];
        const from = ((x & 7) | ((y & 7) << 3) | ((z & 7) << 6)) * VOXEL_FIELDS;
        for (let k = 0; k < VOXEL_FIELDS; k++) padded[to++] = source ? source[from + k] : 0;
      }
    }
  }
}

function meanCrossing(distances: Float64Array): number[] {
  const mean = [0, 0, 0];
  let count = 0;
  for (const [from, to] of EDGES) {
    if (distances[from] < 0 === distances[to] < 0) continue;
    const along = distances[from] / (distances[from] - distances[to]);
    for (let axis = 0; axis < 3; axis++) mean[axis] += (from >> axis) & 1 ? 1 : (to >> axis) & 1 ? along : 0;
    count++;
  }
  return mean.map((value) => value / count);
}

/** A quad around each crossed edge that leaves the cell's first corner. */
function quadsAt(cell: number[], signs: number, vertexOfCell: Map<number, number>): number[] {
  const indices: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    if ((signs & 1) === ((signs >> (1 << axis)) & 1)) continue;
    const vertexAt = (back1: number, back2: number): number => {
      const at = [...cell];
      at[(axis + 1) % 3] -= back1;
      at[(axis + 2) % 3] -= back2;
      return vertexOfCell.get(cellKey(at[0], at[1], at[2])) ?? -1;
    };
    const [a, b, c, d] = [vertexAt(0, 0), vertexAt(1, 0), vertexAt(1, 1), vertexAt(0, 1)];
    if (Math.min(b, c, d) >= 0) indices.push(...(signs & 1 ? [a, b, c, a, c, d] : [a, c, b, a, d, c]));
  }
  return indices;
}
