import { pointAt } from '../../../shared/math/vec3.js';
import type { Room, Surface } from '../../../shared/room/room.js';

/** One surface's triangles, or all that belong to none, with vertices of its own. */
export interface Part {
  name: string;
  surface: Surface | null;
  /** Indices into the room's mesh. */
  vertices: number[];
  /** Indices into `vertices`. */
  corners: number[];
}

export function partsOf({ surfaces, mesh }: Room): Part[] {
  const parts = [...surfaces, null].map((surface) => ({
    part: { name: surface?.id ?? 'clutter', surface, vertices: [], corners: [] } as Part,
    places: new Map<number, number>(),
  }));
  mesh.surfaceOfTriangle.forEach((surface, triangle) => {
    const { part, places } = parts[surface < 0 ? surfaces.length : surface];
    for (const vertex of pointAt(mesh.indices, triangle)) {
      const place = places.get(vertex) ?? part.vertices.push(vertex) - 1;
      places.set(vertex, place);
      part.corners.push(place);
    }
  });
  return parts.map(({ part }) => part).filter(({ corners }) => corners.length > 0);
}

/** A name as one word of a text format. */
export const asWord = (name: string): string => name.replace(/[^\w.-]/g, '_');
