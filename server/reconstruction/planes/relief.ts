import { triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { boundsOf } from '../../../shared/geometry/polygon.js';
import { radians } from '../../../shared/math/scalar.js';
import { addScaled, dot, pointAt, type Vec3 } from '../../../shared/math/vec3.js';
import type { RoomMesh } from '../../../shared/room/room.js';
import { frameOf } from '../../../shared/room/surface-frame.js';
import { FlatView, isWithin } from '../fusion/flat-view.js';
import type { Zone } from './flatten.js';
import type { FoundPlane } from './planes.js';

/** Boards, frames and radiators stand out from a wall by less than this. They keep their shape, but count as wall. */
const RELIEF_M = 0.13;
/** As seen from the front. Less is a scrap of something that stands near the wall. */
const MIN_RELIEF_M2 = 0.01;
const PARALLEL_COSINE = Math.cos(radians(20));

/** Skirting is a strip, and a board hangs high. A tall panel that starts lower, such as a headboard, is furniture. */
const MAX_STRIP_M = 0.3;
const MIN_HANGING_HEIGHT_M = 0.8;

/** Those of `planes` that are relief on a wall. */
export function reliefOn(wall: FoundPlane, planes: FoundPlane[], points: Float32Array, floorY: number): FoundPlane[] {
  const view = new FlatView(frameOf(wall), points);
  const bounds = view.boundsOf(wall.members);
  const isNear = (point: number): boolean =>
    Math.abs(view.height(point)) < RELIEF_M && isWithin(bounds, view.u(point), view.v(point), 2 * RELIEF_M);
  return planes.filter(({ normal, members, centre }) => {
    if (dot(normal, wall.normal) < PARALLEL_COSINE || !members.every(isNear)) return false;
    const { min, max } = view.boundsOf(members);
    const height = max[1] - min[1];
    return height < MAX_STRIP_M || centre[1] - height / 2 > floorY + MIN_HANGING_HEIGHT_M;
  });
}

/** Gives a wall each connected group of unclaimed triangles that lies wholly on it, so that its paint covers them. */
export function claimRelief({ positions, indices, surfaceOfTriangle }: RoomMesh, zones: Zone[]): void {
  const trianglesOfVertex = new Map<number, number[]>();
  surfaceOfTriangle.forEach((surface, triangle) => {
    if (surface >= 0) return;
    for (const vertex of pointAt(indices, triangle))
      if (!trianglesOfVertex.get(vertex)?.push(triangle)) trianglesOfVertex.set(vertex, [triangle]);
  });
  const isFurniture = new Uint8Array(positions.length / 3);
  surfaceOfTriangle.forEach((surface, triangle) => {
    if (surface >= 0 && !['wall', 'floor', 'ceiling'].includes(zones[surface].surface.label))
      for (const vertex of pointAt(indices, triangle)) isFurniture[vertex] = 1;
  });
  const walls = zones.flatMap(({ surface, outline }, index) =>
    surface.label === 'wall' ? [{ index, view: new FlatView(surface, positions), bounds: boundsOf(outline) }] : [],
  );
  const normal: Vec3 = [0, 0, 0];
  for (const start of trianglesOfVertex.keys()) {
    const vertices = new Set([start]);
    const group = new Set<number>();
    for (const vertex of vertices) {
      for (const triangle of trianglesOfVertex.get(vertex) ?? []) {
        group.add(triangle);
        for (const corner of pointAt(indices, triangle)) vertices.add(corner);
      }
      trianglesOfVertex.delete(vertex);
    }
    const members = [...vertices];
    if (members.some((vertex) => isFurniture[vertex])) continue;
    const facing = [...group].reduce(
      (total: Vec3, triangle) => {
        triangleNormalInto({ positions, indices }, triangle, normal);
        return addScaled(total, normal, 0.5);
      },
      [0, 0, 0],
    );
    const wall = walls.find(
      ({ view, bounds }) =>
        dot(facing, view.frame.normal) > MIN_RELIEF_M2 &&
        members.every(
          (vertex) =>
            Math.abs(view.height(vertex)) < RELIEF_M && isWithin(bounds, view.u(vertex), view.v(vertex), RELIEF_M),
        ),
    );
    if (wall) for (const triangle of group) surfaceOfTriangle[triangle] = wall.index;
  }
}
