import { PlaneFitter } from '../../../shared/geometry/plane.js';
import { CellTable } from '../fusion/cell-table.js';
import type { EvenCloud } from '../fusion/surfels.js';

/** Points in one cell are one patch while their normals are within 50° of its first. */
const SAME_PATCH_COSINE = 0.64;
const CELL_SPACINGS = 2;
const AROUND = 27;

/** A cloud in small pieces, each with a normal from the principal components of its neighbourhood. */
export class Patches {
  count = 0;
  readonly centres: Float32Array;
  readonly normals: Float32Array;
  /** How many points each holds. */
  readonly sizes: Float32Array;
  /** The thickness of each one's neighbourhood. */
  readonly roughness: Float32Array;
  readonly patchOfPoint: Int32Array;
  /** Patch `i` touches `neighbours[firstNeighbour[i]]` up to the next patch's first. It is among them itself. */
  readonly firstNeighbour: Int32Array;
  readonly neighbours: Int32Array;

  constructor({ points, normals, spacing }: EvenCloud) {
    const total = points.length / 3;
    const table = new CellTable();
    const perCell = 1 / (CELL_SPACINGS * spacing);
    const firstInCell = new Int32Array(total).fill(-1);
    const nextInCell = new Int32Array(total);
    const cellOfPatch = new Int32Array(total);
    const founder = new Int32Array(total);
    this.patchOfPoint = new Int32Array(total);
    for (let i = 0; i < total; i++) {
      const cell = table.add(
        Math.floor(points[3 * i] * perCell),
        Math.floor(points[3 * i + 1] * perCell),
        Math.floor(points[3 * i + 2] * perCell),
      );
      let patch = firstInCell[cell];
      while (patch >= 0 && dotOf(normals, founder[patch], i) < SAME_PATCH_COSINE) patch = nextInCell[patch];
      if (patch < 0) {
        patch = this.count++;
        founder[patch] = i;
        cellOfPatch[patch] = cell;
        nextInCell[patch] = firstInCell[cell];
        firstInCell[cell] = patch;
      }
      this.patchOfPoint[i] = patch;
    }

    this.sizes = new Float32Array(this.count);
    this.centres = new Float32Array(3 * this.count);
    const rough = new Float32Array(3 * this.count);
    for (let i = 0; i < total; i++) {
      const patch = this.patchOfPoint[i];
      const share = 1 / ++this.sizes[patch];
      for (let axis = 0; axis < 3; axis++) {
        this.centres[3 * patch + axis] += share * (points[3 * i + axis] - this.centres[3 * patch + axis]);
        rough[3 * patch + axis] += normals[3 * i + axis];
      }
    }

    const neighbours: number[] = [];
    this.firstNeighbour = new Int32Array(this.count + 1);
    for (let patch = 0; patch < this.count; patch++) {
      const perLength = 1 / Math.sqrt(dotOf(rough, patch, patch));
      for (let axis = 0; axis < 3; axis++) rough[3 * patch + axis] *= perLength;
      const at = 3 * cellOfPatch[patch];
      for (let k = 0; k < AROUND; k++) {
        const cell = table.find(
          table.cells[at] + (k % 3) - 1,
          table.cells[at + 1] + (((k / 3) | 0) % 3) - 1,
          table.cells[at + 2] + ((k / 9) | 0) - 1,
        );
        for (let other = cell < 0 ? -1 : firstInCell[cell]; other >= 0; other = nextInCell[other])
          neighbours.push(other);
      }
      this.firstNeighbour[patch + 1] = neighbours.length;
    }
    this.neighbours = new Int32Array(neighbours);
    this.normals = rough.slice();
    this.roughness = new Float32Array(this.count).fill(spacing);
    this.fitNormals(rough);
  }

  /** Only neighbours that face the same way count, which keeps the normals beside an edge true. */
  private fitNormals(rough: Float32Array): void {
    const { centres, sizes, neighbours, firstNeighbour } = this;
    const fitter = new PlaneFitter();
    for (let patch = 0; patch < this.count; patch++) {
      fitter.reset();
      for (let k = firstNeighbour[patch]; k < firstNeighbour[patch + 1]; k++) {
        const other = neighbours[k];
        if (dotOf(rough, patch, other) > SAME_PATCH_COSINE)
          fitter.add(centres[3 * other], centres[3 * other + 1], centres[3 * other + 2], sizes[other]);
      }
      const plane = fitter.fit();
      if (!plane) continue;
      const { normal } = plane;
      const agreement =
        normal[0] * rough[3 * patch] + normal[1] * rough[3 * patch + 1] + normal[2] * rough[3 * patch + 2];
      if (Math.abs(agreement) < SAME_PATCH_COSINE) continue;
      for (let axis = 0; axis < 3; axis++) this.normals[3 * patch + axis] = Math.sign(agreement) * normal[axis];
      this.roughness[patch] = plane.thickness;
    }
  }
}

function dotOf(vectors: Float32Array, a: number, b: number): number {
  return (
    vectors[3 * a] * vectors[3 * b] + vectors[3 * a + 1] * vectors[3 * b + 1] + vectors[3 * a + 2] * vectors[3 * b + 2]
  );
}
