import type { Surface } from '../room/room.js';
import type { SpotQuery } from './spot-query.js';

const READING_HEIGHT_M = 1.45;
/** A sign may be this far from reading height to be on a wall of twice the area. */
const HEIGHT_PER_DOUBLING_M = 0.6;

/** Where words are best read: at eye level on a large wall. Then come smaller discs, and then any other surface. */
export function signQueries(surfaces: readonly Surface[], floorY: number, radius: number): SpotQuery[] {
  const areas = new Map(surfaces.map(({ id, areaM2 }) => [id, areaM2]));
  const score: SpotQuery['score'] = ({ surface, position }) =>
    HEIGHT_PER_DOUBLING_M * Math.log2(areas.get(surface) ?? 1) - Math.abs(position[1] - floorY - READING_HEIGHT_M);
  return [
    ...[1, 0.8, 0.6].map((share): SpotQuery => ({ on: 'wall', radius: share * radius, height: [0.8, 2.3], score })),
    ...[1, 0.6, 0.4].flatMap((share): SpotQuery[] => [
      { orientation: 'vertical', radius: share * radius, score },
      { radius: share * radius, score },
    ]),
    { radius: 0.2 * radius },
  ];
}
