import { type Bounds, boundsOf, type Outline } from '../geometry/polygon.js';
import type { Random } from '../math/random.js';
import type { Vec2 } from '../math/vec3.js';
import type { Surface } from '../room/room.js';

/** A rectangle of a surface's own coordinates. */
export interface Patch extends Bounds {
  surface: Surface;
}

const cache = new WeakMap<Outline, Bounds>();

export function patchAround(surface: Surface): Patch {
  const bounds = cache.get(surface.outline) ?? boundsOf(surface.outline);
  cache.set(surface.outline, bounds);
  return { surface, min: [...bounds.min], max: [...bounds.max] };
}

/** Draws points uniformly by area from patches; null if they have none. Refusing some of the points keeps it uniform. */
export function samplerOf(patches: Patch[], random: Random): (() => { surface: Surface; uv: Vec2 }) | null {
  const usable = patches.filter(({ min, max }) => max[0] > min[0] && max[1] > min[1]);
  if (usable.length === 0) return null;
  let total = 0;
  const ends = usable.map(({ min, max }) => {
    total += (max[0] - min[0]) * (max[1] - min[1]);
    return total;
  });
  return () => {
    const drawn = random() * total;
    const { surface, min, max } = usable[ends.findIndex((end) => drawn <= end)];
    return { surface, uv: [min[0] + random() * (max[0] - min[0]), min[1] + random() * (max[1] - min[1])] };
  };
}
