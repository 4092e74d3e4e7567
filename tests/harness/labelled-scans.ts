import { readFileSync } from 'node:fs';
import { parseQuestScene } from '../../server/formats/import/quest.js';
import type { ColoredMesh } from '../../server/reconstruction/fusion/surface-nets.js';
import { roomFromMesh } from '../../server/reconstruction/room-from-mesh.js';
import { heightAbove } from '../../shared/geometry/plane.js';
import { boundsOf } from '../../shared/geometry/polygon.js';
import { degrees } from '../../shared/math/scalar.js';
import { maxBy } from '../../shared/math/statistics.js';
import { centroid, distance, dot } from '../../shared/math/vec3.js';
import { type Room, worldToSurface } from '../../shared/room/room.js';
import { recorded } from './recorded-data.js';

export const LABELLED_SCANS = ['living_room', 'meeting_room', 'office_large'];

const WANTED = new Map([
  ['FLOOR', { label: 'floor', minAreaM2: 0 }],
  ['WALL_FACE', { label: 'wall', minAreaM2: 4 }],
  ['TABLE', { label: 'table', minAreaM2: 0.5 }],
]);

export interface Match {
  label: string;
  areaM2: number;
  /** Of the nearest surface with that label; infinite when there is none. */
  degrees: number;
  metres: number;
}

/** How near the plane finder comes to a Quest's own large planes when it is given only the mesh. */
export async function matchLabelledPlanes(name: string): Promise<{ room: Room; matches: Match[] }> {
  const path = recorded(`room-scans/${name}.json`);
  const { flats, mesh } = parseQuestScene(JSON.parse(readFileSync(path, 'utf8')), path);
  const room = await roomFromMesh(mesh as ColoredMesh);
  const matches = flats.flatMap(({ label: given, corners, normal }) => {
    const wanted = WANTED.get(given);
    const areaM2 = distance(corners[0], corners[1]) * distance(corners[1], corners[2]);
    if (!wanted || areaM2 <= wanted.minAreaM2) return [];
    const centre = centroid(corners);
    const errors = room.surfaces
      .filter((surface) => {
        const { min, max } = boundsOf(surface.outline);
        const own = boundsOf([corners.map((corner) => worldToSurface(surface, corner))]);
        return (
          surface.label === wanted.label &&
          [0, 1].every((axis) => own.min[axis] < max[axis] && own.max[axis] > min[axis])
        );
      })
      .map((surface) => ({
        degrees: degrees(Math.acos(Math.min(1, dot(surface.normal, normal)))),
        metres: Math.abs(heightAbove(surface, centre)),
      }));
    const missing = { degrees: Number.POSITIVE_INFINITY, metres: Number.POSITIVE_INFINITY };
    return [
      {
        label: wanted.label,
        areaM2,
        ...(maxBy(errors, (error) => -Math.max(error.degrees / 3, error.metres / 0.08)) ?? missing),
      },
    ];
  });
  return { room, matches };
}
