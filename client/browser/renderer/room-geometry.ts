import { BufferAttribute, BufferGeometry, Float32BufferAttribute } from 'three';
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
import { floorYOf } from '../../../shared/room/floor-map.js';
import { type Room, worldToSurface } from '../../../shared/room/room.js';

export function roomGeometry({ mesh }: Room): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(mesh.positions, 3))
    .setIndex(new BufferAttribute(mesh.indices, 1));
}

/**
 * A geometry for each of the room's surfaces, and last for all that is not flat. Texture coordinates are in metres, and
 * start at the floor, whatever height an imported room gives it.
 */
export function surfaceGeometries(room: Room): BufferGeometry[] {
  const { mesh, surfaces } = room;
  const floorLevel: Vec3 = [0, floorYOf(room), 0];
  const smooth = roomGeometry(room);
  smooth.computeVertexNormals();
  const parts = [...surfaces, null].map(() => ({
    position: [] as number[],
    normal: [] as number[],
    uv: [] as number[],
  }));
  mesh.surfaceOfTriangle.forEach((index, triangle) => {
    const vertices = pointAt(mesh.indices, triangle);
    const corners = vertices.map((vertex) => pointAt(mesh.positions, vertex));
    const frame = surfaces[index] ?? frameOfTriangle(corners);
    const { position, normal, uv } = parts[index < 0 ? surfaces.length : index];
    corners.forEach((corner, i) => {
      position.push(...corner);
      normal.push(...(index < 0 ? pointAt(smooth.getAttribute('normal').array, vertices[i]) : frame.normal));
      uv.push(...worldToSurface(frame, subtract(corner, floorLevel)));
    });
  });
  return parts.map(({ position, normal, uv }) =>
    new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(position, 3))
      .setAttribute('normal', new Float32BufferAttribute(normal, 3))
      .setAttribute('uv', new Float32BufferAttribute(uv, 2)),
  );
}

/** The nearest of the world's axes, so that neighbouring triangles of a curved thing share their texture. */
function frameOfTriangle([a, b, c]: Vec3[]): { normal: Vec3; uAxis: Vec3; offset: number } {
  const facing = cross(subtract(b, a), subtract(c, a));
  const axis = facing.map(Math.abs).indexOf(Math.max(...facing.map(Math.abs)));
  const normal = facing.map((value, i) => (i === axis ? Math.sign(value) || 1 : 0)) as Vec3;
  const level = cross(UP, normal);
  return { normal, uAxis: length(level) > 0 ? normalize(level) : perpendicular(normal), offset: 0 };
}
