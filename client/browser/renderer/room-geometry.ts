import { BufferAttribute, BufferGeometry } from 'three';
import {
  cross,
  length,
  normalize,
  perpendicular,
  pointAt,
  subtract,
  UP,
  type Vec3,
} from '../../../shared/math/vec3.js';
import { type Room, SURFACE_LABELS, type SurfaceLabel, worldToSurface } from '../../../shared/room/room.js';

export function roomGeometry({ mesh }: Room): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(mesh.positions, 3))
    .setIndex(new BufferAttribute(mesh.indices, 1));
}

/** The room with texture coordinates in metres, and one material group for each of `SURFACE_LABELS`. */
export function paintableGeometry({ mesh, surfaces }: Room): BufferGeometry {
  const labelOf = (triangle: number): SurfaceLabel => surfaces[mesh.surfaceOfTriangle[triangle]]?.label ?? 'other';
  const geometry = new BufferGeometry();
  const positions: number[] = [];
  const uvs: number[] = [];
  SURFACE_LABELS.forEach((label, materialIndex) => {
    const start = positions.length / 3;
    for (const triangle of mesh.surfaceOfTriangle.keys()) {
      if (labelOf(triangle) !== label) continue;
      const corners = pointAt(mesh.indices, triangle).map((vertex) => pointAt(mesh.positions, vertex));
      const frame = surfaces[mesh.surfaceOfTriangle[triangle]] ?? frameOfTriangle(corners);
      positions.push(...corners.flat());
      uvs.push(...corners.flatMap((corner) => worldToSurface(frame, corner)));
    }
    geometry.addGroup(start, positions.length / 3 - start, materialIndex);
  });
  return geometry
    .setAttribute('position', new BufferAttribute(new Float32Array(positions), 3))
    .setAttribute('uv', new BufferAttribute(new Float32Array(uvs), 2));
}

/** The nearest of the world's axes, so that neighbouring triangles of a curved thing share their texture. */
function frameOfTriangle([a, b, c]: Vec3[]): { normal: Vec3; uAxis: Vec3; offset: number } {
  const facing = cross(subtract(b, a), subtract(c, a));
  const axis = facing.map(Math.abs).indexOf(Math.max(...facing.map(Math.abs)));
  const normal = facing.map((value, i) => (i === axis ? Math.sign(value) || 1 : 0)) as Vec3;
  const level = cross(UP, normal);
  return { normal, uAxis: length(level) > 0 ? normalize(level) : perpendicular(normal), offset: 0 };
}
