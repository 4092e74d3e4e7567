import type { Region } from '../../shared/devices/image.js';
import { type Footprint, foreignParts, touch } from './footprint.js';

/** Where one projector's light falls, for each sensor that sees it. Null where it may be anywhere in the image. */
export type Light = ReadonlyMap<string, Footprint | null>;

/** Whether some sensor could take the stripes of one for the other's. */
const clash = (a: Light, b: Light): boolean =>
  [...a].some(([sensor, own]) => {
    const other = b.get(sensor);
    return other !== undefined && (!own || !other || touch(own, other));
  });

/**
 * Groups projectors into rounds that can show their stripes at once, so that a capture grows with the overlaps and not with
 * the room. It colours the graph of clashes by DSatur (Brélaz 1979), which needs only two rounds for a row along a wall.
 */
export function planRounds<T>(projectors: T[], lightOf: (projector: T) => Light): T[][] {
  const lights = projectors.map(lightOf);
  const rivals = lights.map((light, i) => [...lights.keys()].filter((k) => k !== i && clash(light, lights[k])));
  const roundOf = new Map<number, number>();
  const barredFor = (i: number): Set<number> => new Set(rivals[i].flatMap((k) => roundOf.get(k) ?? []));
  const rounds: number[][] = [];
  while (roundOf.size < projectors.length) {
    const [next] = [...projectors.keys()]
      .filter((i) => !roundOf.has(i))
      .sort((a, b) => barredFor(b).size - barredFor(a).size || rivals[b].length - rivals[a].length);
    const barred = barredFor(next);
    const free = rounds.findIndex((_, round) => !barred.has(round));
    const round = free >= 0 ? free : rounds.push([]) - 1;
    rounds[round].push(next);
    roundOf.set(next, round);
  }
  return rounds
    .map((round) => round.sort((a, b) => a - b))
    .sort((a, b) => a[0] - b[0])
    .map((round) => round.map((i) => projectors[i]));
}

/** The parts of a sensor's image to black out in its photographs of `own`, since they show the rest of the round. */
export function partsOfOthers(sensor: string, own: Light, round: Light[]): Region[] {
  const footprint = own.get(sensor);
  const others = round.flatMap((light) => (light !== own && light.get(sensor)) || []);
  return footprint ? foreignParts(footprint, others) : [];
}
