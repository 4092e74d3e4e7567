import { type TriangleMesh, triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { length, type Vec3 } from '../../../shared/math/vec3.js';
import { withRoomFor } from './cell-table.js';
import { VOXEL_M } from './fusion.js';
import type { EvenCloud } from './surfels.js';

const MAX_POINTS = 800_000;
/** Keeps the lattice off the round numbers where modellers put their edges. */
const LATTICE_SHIFT = [0.4871, 0.5137, 0.5043];

/** Points where a lattice of lines crosses the mesh. Each triangle takes the lines that are most square to it. */
export function sampleMesh(mesh: TriangleMesh): EvenCloud {
  const { positions, indices } = mesh;
  const normal: Vec3 = [0, 0, 0];
  let areaM2 = 0;
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    triangleNormalInto(mesh, triangle, normal);
    areaM2 += length(normal) / 2;
  }
  const spacing = Math.max(VOXEL_M, Math.sqrt(areaM2 / MAX_POINTS));
  let points = new Float32Array(3 * Math.ceil(areaM2 / spacing ** 2));
  let normals = new Float32Array(points.length);
  let at = 0;
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    triangleNormalInto(mesh, triangle, normal);
    const size = length(normal);
    if (!(size > 0)) continue;
    const [nx, ny, nz] = normal.map(Math.abs);
    const w = nx >= ny && nx >= nz ? 0 : ny >= nz ? 1 : 2;
    const [u, v] = [(w + 1) % 3, (w + 2) % 3];
    const corners = [3 * indices[3 * triangle], 3 * indices[3 * triangle + 1], 3 * indices[3 * triangle + 2]];
    const us = corners.map((corner) => positions[corner + u] / spacing - LATTICE_SHIFT[u]);
    const vs = corners.map((corner) => positions[corner + v] / spacing - LATTICE_SHIFT[v]);
    for (let row = Math.ceil(Math.min(...vs)), end = Math.max(...vs); row < end; row++) {
      let from = Number.POSITIVE_INFINITY;
      let to = Number.NEGATIVE_INFINITY;
      for (let a = 0, b = 2; a < 3; b = a++) {
        if (vs[a] > row === vs[b] > row) continue;
        const crossing = us[a] + ((row - vs[a]) * (us[b] - us[a])) / (vs[b] - vs[a]);
        from = Math.min(from, crossing);
        to = Math.max(to, crossing);
      }
      for (let column = Math.ceil(from); column < to; column++, at += 3) {
        points = withRoomFor(points, at + 3);
        normals = withRoomFor(normals, at + 3);
        points[at + u] = (column + LATTICE_SHIFT[u]) * spacing;
        points[at + v] = (row + LATTICE_SHIFT[v]) * spacing;
        const rise = (column - us[0]) * normal[u] + (row - vs[0]) * normal[v];
        points[at + w] = positions[corners[0] + w] - (spacing * rise) / normal[w];
        for (let axis = 0; axis < 3; axis++) normals[at + axis] = normal[axis] / size;
      }
    }
  }
  return { points: points.subarray(0, at), normals: normals.subarray(0, at), spacing };
}
