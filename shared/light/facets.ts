import { triangleNormalInto } from '../geometry/mesh.js';
import type { Vec3 } from '../math/vec3.js';
import { floorYOf } from '../room/floor-map.js';
import type { Room } from '../room/room.js';

/** What a triangle counts as when white is chosen. */
export const PART = { wall: 0, floor: 1, other: 2 };
/** A rug or a threshold belongs to the floor, whatever its label. */
const ON_FLOOR_M = 0.05;

/** The plane of each of a room's triangles. */
export class Facets {
  /** A unit normal and an offset for each. */
  private readonly planes: Float32Array;
  readonly parts: Uint8Array;

  constructor(room: Room) {
    const { mesh, surfaces } = room;
    const { positions, indices, surfaceOfTriangle } = mesh;
    const floorY = floorYOf(room);
    const normal: Vec3 = [0, 0, 0];
    this.planes = new Float32Array((4 * indices.length) / 3);
    this.parts = new Uint8Array(indices.length / 3);
    for (let triangle = 0; triangle < this.parts.length; triangle++) {
      triangleNormalInto(mesh, triangle, normal);
      const size = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) || 1;
      let top = Number.NEGATIVE_INFINITY;
      for (let axis = 0; axis < 3; axis++) {
        this.planes[4 * triangle + axis] = normal[axis] / size;
        this.planes[4 * triangle + 3] += (normal[axis] / size) * positions[3 * indices[3 * triangle] + axis];
        top = Math.max(top, positions[3 * indices[3 * triangle + axis] + 1]);
      }
      const label = surfaces[surfaceOfTriangle[triangle]]?.label;
      const isFloor = label === 'floor' || top < floorY + ON_FLOOR_M;
      this.parts[triangle] = label === 'wall' ? PART.wall : isFloor ? PART.floor : PART.other;
    }
  }

  /** How far a point is from a triangle's plane, on the side of its normal. */
  heightOf(point: Vec3, triangle: number): number {
    const { planes } = this;
    const at = 4 * triangle;
    return planes[at] * point[0] + planes[at + 1] * point[1] + planes[at + 2] * point[2] - planes[at + 3];
  }
}
