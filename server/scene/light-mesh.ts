import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { heightAbove } from '../../shared/geometry/plane.js';
import { addScaled, pointAt } from '../../shared/math/vec3.js';
import type { RoomMesh } from '../../shared/room/room.js';
import type { DenseMesh } from './surface-nets.js';
import type { SurfaceWithPoints } from './surfaces.js';

const MAX_ERROR_M = 0.006;
const COLOR_WEIGHT = 0.02;
/** Makes the border between two surfaces expensive to move. */
const BORDER_WEIGHT = 0.05;

/** A mesh light enough to draw every frame, whose surfaces lie exactly in their planes. */
export async function lightMesh(dense: DenseMesh, surfaces: SurfaceWithPoints[]): Promise<RoomMesh> {
  await MeshoptSimplifier.ready;
  const positions = dense.positions.slice();
  const surfaceOfVertex = new Int32Array(positions.length / 3).fill(-1);
  surfaces.forEach(({ surface, members }, index) => {
    for (const vertex of members) {
      const point = pointAt(positions, vertex);
      positions.set(addScaled(point, surface.normal, -heightAbove(surface, point)), 3 * vertex);
      surfaceOfVertex[vertex] = index;
    }
  });
  const attributes = Float32Array.from({ length: 4 * surfaceOfVertex.length }, (_, i) => {
    return i % 4 === 3 ? Math.sign(surfaceOfVertex[i >> 2] + 1) : dense.colors[3 * (i >> 2) + (i % 4)] / 255;
  });
  const weights = [COLOR_WEIGHT, COLOR_WEIGHT, COLOR_WEIGHT, BORDER_WEIGHT];
  const [kept] =
    dense.indices.length === 0
      ? [dense.indices]
      : MeshoptSimplifier.simplifyWithAttributes(
          dense.indices,
          positions,
          3,
          attributes,
          4,
          weights,
          null,
          0,
          MAX_ERROR_M,
          ['ErrorAbsolute'],
        );

  const vertices = [...new Set(kept)];
  const newIndexOf = new Map(vertices.map((vertex, index) => [vertex, index]));
  const surfaceOfTriangle = Int32Array.from({ length: kept.length / 3 }, (_, triangle) => {
    const [a, b, c] = pointAt(kept, triangle).map((vertex) => surfaceOfVertex[vertex]);
    return a === b || a === c ? a : b === c ? b : -1;
  });
  return {
    positions: Float32Array.from(vertices.flatMap((vertex) => pointAt(positions, vertex))),
    colors: Uint8Array.from(vertices.flatMap((vertex) => pointAt(dense.colors, vertex))),
    indices: kept.map((vertex) => newIndexOf.get(vertex) ?? 0),
    surfaceOfTriangle,
  };
}
