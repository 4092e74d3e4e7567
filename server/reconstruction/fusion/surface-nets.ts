import type { TriangleMesh } from '../../../shared/geometry/mesh.js';
import { withRoomFor } from './cell-table.js';
import { BLOCK_SIDE, BLOCK_VOXELS, type DistanceField, VOXEL_FIELDS, VOXEL_M } from './fusion.js';

export interface ColoredMesh extends TriangleMesh {
  /** sRGB for each vertex. */
  colors: Uint8Array;
}

const PADDED = BLOCK_SIDE + 1;
const CELL_DIAGONAL_M = Math.sqrt(3) * VOXEL_M;
/** A cell's corners are numbered by their x, y and z bits. */
const CORNER_STEPS = Int32Array.from(
  { length: 8 },
  (_, c) => (c & 1) + ((c >> 1) & 1) * PADDED + (c >> 2) * PADDED ** 2,
);
/** The field runs on past the last surfel. Vertices are drawn back to this distance from it, which is where the rim is. */
const MAX_OVERHANG_M = 0.55 * VOXEL_M;
/** A crossing further than this from any surfel is where two unrelated surfaces' fields meet. */
const MAX_GAP_M = 1.6 * VOXEL_M;

/** The field's zero surface, with one vertex in each cell that it crosses (Gibson 1998). */
export function extractSurface(field: DistanceField): ColoredMesh {
  const net = new Net(field);
  for (let block = 0; block < field.blocks.size; block++) net.placeVertices(block);
  const indices = net.join();
  const colors = new Uint8Array(3 * net.count);
  for (let i = 0; i < colors.length; i++) colors[i] = field.colors[3 * net.facts[3 * Math.floor(i / 3) + 2] + (i % 3)];
  return { positions: net.positions.slice(0, 3 * net.count), indices, colors };
}

class Net {
  count = 0;
  positions: Float32Array;
  /** For each vertex: its cell, the signs at the cell's corners, and its nearest surfel. */
  facts: Int32Array;
  private readonly vertexOfCell: Int32Array;
  private readonly distances = new Float32Array(PADDED ** 3);
  private readonly addresses = new Int32Array(PADDED ** 3);
  private readonly point = new Float64Array(3);

  constructor(private readonly field: DistanceField) {
    this.positions = new Float32Array(2 * field.points.length);
    this.facts = new Int32Array(this.positions.length);
    this.vertexOfCell = new Int32Array(field.blocks.size * BLOCK_VOXELS).fill(-1);
  }

  placeVertices(block: number): void {
    const { distances, point } = this;
    const { cells } = this.field.blocks;
    this.loadWithNeighbours(block);
    for (let cell = 0; cell < BLOCK_VOXELS; cell++) {
      const base = (cell & 7) + ((cell >> 3) & 7) * PADDED + (cell >> 6) * PADDED * PADDED;
      // Most cells are unknown, or too far from the surface to be crossed.
      if (!(Math.abs(distances[base]) < CELL_DIAGONAL_M)) continue;
      let signs = 0;
      let known = 0;
      for (; known < 8; known++) {
        const distance = distances[base + CORNER_STEPS[known]];
        if (distance < 0) signs |= 1 << known;
        else if (!(distance >= 0)) break;
      }
      if (known < 8 || signs === 0 || signs === 255) continue;
      this.findMeanCrossing(base, signs);
      for (let axis = 0; axis < 3; axis++)
        point[axis] = (point[axis] + cells[3 * block + axis] * BLOCK_SIDE + ((cell >> (3 * axis)) & 7)) * VOXEL_M;
      const surfel = this.drawBackToRim(base);
      if (surfel < 0) continue;
      const at = 3 * this.count;
      this.positions = withRoomFor(this.positions, at + 3);
      this.facts = withRoomFor(this.facts, at + 3);
      for (let axis = 0; axis < 3; axis++) this.positions[at + axis] = point[axis];
      this.facts[at] = block * BLOCK_VOXELS + cell;
      this.facts[at + 1] = signs;
      this.facts[at + 2] = surfel;
      this.vertexOfCell[block * BLOCK_VOXELS + cell] = this.count++;
    }
  }

  /** A quad around each crossed edge that leaves a cell's first corner. */
  join(): Uint32Array {
    let indices = new Uint32Array(8 * this.count);
    let length = 0;
    for (let a = 0; a < this.count; a++) {
      const cell = this.facts[3 * a];
      const signs = this.facts[3 * a + 1];
      for (let axis = 0; axis < 3; axis++) {
        if ((signs & 1) === ((signs >> (1 << axis)) & 1)) continue;
        const first = 1 << ((axis + (signs & 1 ? 1 : 2)) % 3);
        const second = 7 ^ (1 << axis) ^ first;
        const b = this.vertexBehind(cell, first);
        const c = this.vertexBehind(cell, first | second);
        const d = this.vertexBehind(cell, second);
        if (b < 0 || c < 0 || d < 0) continue;
        indices = withRoomFor(indices, length + 6);
        indices[length] = indices[length + 3] = a;
        indices[length + 1] = b;
        indices[length + 2] = indices[length + 4] = c;
        indices[length + 5] = d;
        length += 6;
      }
    }
    return indices.slice(0, length);
  }

  /** The vertex one cell back along each axis whose bit is set. */
  private vertexBehind(cell: number, axes: number): number {
    const { blocks } = this.field;
    const x = (cell & 7) - (axes & 1);
    const y = ((cell >> 3) & 7) - ((axes >> 1) & 1);
    const z = ((cell >> 6) & 7) - (axes >> 2);
    let block = cell >> 9;
    if ((x | y | z) < 0) {
      const { cells } = blocks;
      block = blocks.find(
        cells[3 * block] + (x >> 3),
        cells[3 * block + 1] + (y >> 3),
        cells[3 * block + 2] + (z >> 3),
      );
    }
    return block < 0 ? -1 : this.vertexOfCell[block * BLOCK_VOXELS + ((x & 7) | ((y & 7) << 3) | ((z & 7) << 6))];
  }

  /** Distances of a block and of the next voxel beyond it; NaN where unknown. */
  private loadWithNeighbours(block: number): void {
    const { blocks, voxels } = this.field;
    const { addresses, distances } = this;
    const [bx, by, bz] = blocks.cells.subarray(3 * block, 3 * block + 3);
    const neighbours = CORNER_STEPS.map((_, c) => blocks.find(bx + (c & 1), by + ((c >> 1) & 1), bz + (c >> 2)));
    for (let z = 0, to = 0; z < PADDED; z++) {
      for (let y = 0; y < PADDED; y++) {
        for (let x = 0; x < PADDED; x++, to++) {
          const source = neighbours[(x >> 3) | ((y >> 3) << 1) | ((z >> 3) << 2)];
          const at = (source * BLOCK_VOXELS + ((x & 7) | ((y & 7) << 3) | ((z & 7) << 6))) * VOXEL_FIELDS;
          addresses[to] = at;
          distances[to] = source >= 0 && voxels[at] > 0 ? voxels[at + 1] / voxels[at] : Number.NaN;
        }
      }
    }
  }

  private findMeanCrossing(base: number, signs: number): void {
    const { distances, point } = this;
    point[0] = point[1] = point[2] = 0;
    let count = 0;
    for (let from = 0; from < 7; from++) {
      for (let axis = 0; axis < 3; axis++) {
        const to = from | (1 << axis);
        if (((signs >> from) & 1) === ((signs >> to) & 1)) continue;
        const start = distances[base + CORNER_STEPS[from]];
        point[0] += from & 1;
        point[1] += (from >> 1) & 1;
        point[2] += from >> 2;
        point[axis] += start / (start - distances[base + CORNER_STEPS[to]]);
        count++;
      }
    }
    for (let axis = 0; axis < 3; axis++) point[axis] /= count;
  }

  /** Slides the vertex along the surface towards its nearest surfel. Returns that surfel, or -1 if it is too far off. */
  private drawBackToRim(base: number): number {
    const { point, distances } = this;
    const { points, voxels } = this.field;
    let nearest = -1;
    let least = MAX_GAP_M ** 2;
    let gx = 0;
    let gy = 0;
    let gz = 0;
    for (let corner = 0; corner < 8; corner++) {
      const at = base + CORNER_STEPS[corner];
      const surfel = voxels[this.addresses[at] + 3] | 0;
      const gap =
        (points[3 * surfel] - point[0]) ** 2 +
        (points[3 * surfel + 1] - point[1]) ** 2 +
        (points[3 * surfel + 2] - point[2]) ** 2;
      if (gap < least) {
        least = gap;
        nearest = surfel;
      }
      gx += corner & 1 ? distances[at] : -distances[at];
      gy += corner & 2 ? distances[at] : -distances[at];
      gz += corner & 4 ? distances[at] : -distances[at];
    }
    if (nearest < 0 || least < MAX_OVERHANG_M ** 2) return nearest;
    let dx = points[3 * nearest] - point[0];
    let dy = points[3 * nearest + 1] - point[1];
    let dz = points[3 * nearest + 2] - point[2];
    const off = (dx * gx + dy * gy + dz * gz) / (gx * gx + gy * gy + gz * gz || 1);
    dx -= off * gx;
    dy -= off * gy;
    dz -= off * gz;
    const pull = Math.max(0, 1 - MAX_OVERHANG_M / Math.sqrt(dx * dx + dy * dy + dz * dz));
    point[0] += pull * dx;
    point[1] += pull * dy;
    point[2] += pull * dz;
    return nearest;
  }
}
