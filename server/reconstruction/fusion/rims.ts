import type { TriangleMesh } from '../../../shared/geometry/mesh.js';
import { CellTable } from './cell-table.js';

/** Taubin 1995: each step towards the neighbours is followed by one away, so that a rim does not shrink. */
const STEPS = [0.6, -0.55, 0.6, -0.55, 0.6, -0.55, 0.6, -0.55];

/** Zero for a vertex that is not on a border, because each of its neighbours comes once before it and once after. */
export function imbalanceOf({ positions, indices }: TriangleMesh): Int32Array {
  const imbalance = new Int32Array(positions.length / 3);
  for (let i = 0; i < indices.length; i += 3) {
    imbalance[indices[i]] += indices[i + 1] - indices[i + 2];
    imbalance[indices[i + 1]] += indices[i + 2] - indices[i];
    imbalance[indices[i + 2]] += indices[i] - indices[i + 1];
  }
  return imbalance;
}

/** Takes the voxels' saw teeth off a mesh's open borders, which are the outlines that projected light shows. */
export function smoothRims(mesh: TriangleMesh): void {
  const { positions, indices } = mesh;
  const imbalance = imbalanceOf(mesh);
  const edges = new CellTable();
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner];
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    if (imbalance[from] !== 0 && imbalance[to] !== 0) edges.add(from, to, 0);
  }
  const next = new Map<number, number>();
  const previous = new Map<number, number>();
  for (let edge = 0; edge < edges.size; edge++) {
    const [from, to] = [edges.cells[3 * edge], edges.cells[3 * edge + 1]];
    if (edges.find(to, from, 0) >= 0) continue;
    next.set(from, to);
    previous.set(to, from);
  }
  const rim = [...next].map(([vertex, after]) => ({ vertex, after, before: previous.get(vertex) ?? vertex }));
  const moved = new Float32Array(3 * rim.length);
  for (const step of STEPS) {
    rim.forEach(({ vertex, before, after }, i) => {
      for (let axis = 0; axis < 3; axis++) {
        const middle = (positions[3 * before + axis] + positions[3 * after + axis]) / 2;
        moved[3 * i + axis] = (1 - step) * positions[3 * vertex + axis] + step * middle;
      }
    });
    rim.forEach(({ vertex }, i) => {
      for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = moved[3 * i + axis];
    });
  }
}
