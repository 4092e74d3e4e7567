import { cornersOf } from '../../shared/geometry/mesh.js';
import { lerp, type Vec3 } from '../../shared/math/vec3.js';
import { type Block, generateRoom } from '../../shared/room/generate.js';
import { rectangle } from '../../shared/room/outlines.js';
import type { Room, RoomMesh } from '../../shared/room/room.js';

/** Each triangle as four. */
function subdivided(mesh: RoomMesh): RoomMesh {
  const corners = [...mesh.surfaceOfTriangle.keys()].flatMap((triangle) => {
    const [a, b, c] = cornersOf(mesh, triangle);
    const [ab, bc, ca] = [lerp(a, b, 0.5), lerp(b, c, 0.5), lerp(c, a, 0.5)];
    return [a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca];
  });
  return {
    positions: Float32Array.from(corners.flat()),
    indices: Uint32Array.from(corners.keys()),
    colors: new Uint8Array(3 * corners.length).fill(200),
    surfaceOfTriangle: Int32Array.from(
      [...mesh.surfaceOfTriangle].flatMap((surface) => [surface, surface, surface, surface]),
    ),
  };
}

/** A hall of 30 by 20 m with 40 tables, in about as many triangles as a room may have. */
export function hall(): Room {
  const tables = Array.from({ length: 40 }, (_, i): Block => {
    const centre: Vec3 = [3.5 * (i % 8) - 12.25, 0.375, 3.5 * Math.floor(i / 8) - 7];
    return { centre, size: [1.6, 0.75, 0.8], yaw: 0, top: 'table', color: [150, 110, 70] };
  });
  const outline = [rectangle({ min: [-15, -10], max: [15, 10] })];
  const room = generateRoom({ rooms: [{ id: 'hall', outline, floorY: 0, ceilingY: 4 }], openings: [] }, tables);
  return { ...room, mesh: subdivided(subdivided(subdivided(subdivided(room.mesh)))) };
}
