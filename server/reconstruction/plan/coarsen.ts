import type { Surface } from '../../../shared/room/room.js';
import { CellTable } from '../fusion/cell-table.js';
import { FlatView } from '../fusion/flat-view.js';
import { imbalanceOf } from '../fusion/rims.js';
import type { ColoredMesh } from '../fusion/surface-nets.js';

const TILE_M = 0.125;
/** Out of 255, in any channel. */
const MAX_COLOR_CHANGE = 16;
const UNSET = -2;
const MIXED = -1;

/**
 * Merges the vertices of each tile that lies plainly inside one flat surface. That is most of a room, and costs far less
 * than having the simplifier remove them one by one. Changes the mesh's positions.
 */
export function coarsened(mesh: ColoredMesh, surfaces: Surface[], surfaceOfTriangle: Int32Array): ColoredMesh {
  const { positions, indices, colors } = mesh;
  const count = positions.length / 3;
  const surfaceOfVertex = new Int32Array(count).fill(UNSET);
  const imbalance = imbalanceOf(mesh);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    const surface = surfaceOfTriangle[Math.floor(corner / 3)];
    surfaceOfVertex[vertex] =
      surfaceOfVertex[vertex] === UNSET || surfaceOfVertex[vertex] === surface ? surface : MIXED;
  }

  const views = surfaces.map((surface) => new FlatView(surface, positions));
  const tiles = new CellTable();
  const tileOfVertex = new Int32Array(count).fill(-1);
  const leaders = new Int32Array(count).fill(-1);
  const isKept = new Uint8Array(count);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    const surface = surfaceOfTriangle[Math.floor(corner / 3)];
    if (surface < 0 || tileOfVertex[vertex] >= 0) continue;
    const tile = tiles.add(
      Math.floor(views[surface].u(vertex) / TILE_M),
      Math.floor(views[surface].v(vertex) / TILE_M),
      surface,
    );
    if (tile >= count) return mesh;
    if (surfaceOfVertex[vertex] === MIXED || imbalance[vertex] !== 0) {
      isKept[tile] = 1;
      continue;
    }
    tileOfVertex[vertex] = tile;
    if (leaders[tile] < 0) leaders[tile] = vertex;
    for (let channel = 0; channel < 3; channel++)
      if (Math.abs(colors[3 * vertex + channel] - colors[3 * leaders[tile] + channel]) > MAX_COLOR_CHANGE)
        isKept[tile] = 1;
  }

  const sizes = new Int32Array(tiles.size).fill(1);
  const merged = tileOfVertex.map((tile, vertex) => {
    if (tile < 0 || isKept[tile] || leaders[tile] === vertex) return vertex;
    const at = 3 * leaders[tile];
    sizes[tile]++;
    for (let axis = 0; axis < 3; axis++)
      positions[at + axis] += (positions[3 * vertex + axis] - positions[at + axis]) / sizes[tile];
    return leaders[tile];
  });
  const kept = new Uint32Array(indices.length);
  let length = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = merged[indices[i]];
    const b = merged[indices[i + 1]];
    const c = merged[indices[i + 2]];
    if (a === b || b === c || c === a) continue;
    kept[length++] = a;
    kept[length++] = b;
    kept[length++] = c;
  }
  return compacted({ positions, colors, indices: kept.subarray(0, length) });
}

/** Without the vertices that no triangle uses. */
export function compacted({ positions, colors, indices }: ColoredMesh): ColoredMesh {
  const newIndexOf = new Int32Array(positions.length / 3).fill(-1);
  const vertices: number[] = [];
  for (const vertex of indices) if (newIndexOf[vertex] < 0) newIndexOf[vertex] = vertices.push(vertex) - 1;
  const source = (i: number): number => 3 * vertices[Math.floor(i / 3)] + (i % 3);
  return {
    positions: new Float32Array(3 * vertices.length).map((_, i) => positions[source(i)]),
    colors: new Uint8Array(3 * vertices.length).map((_, i) => colors[source(i)]),
    indices: indices.map((vertex) => newIndexOf[vertex]),
  };
}
