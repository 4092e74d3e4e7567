import { z } from 'zod';
import { maxBy } from '../math/statistics.js';
import { distance, type Vec3 } from '../math/vec3.js';
import { nameSchema, vec3Schema } from '../validation.js';
import type { Spot, Target } from './spot-query.js';
import { DEFAULT_RADIUS_M, pointOf } from './spots.js';

/** Something that a player has put on a surface. */
export interface Thing extends Spot {
  readonly id: number;
  readonly kind: string;
}

/** User-driven mapping: things that players put, move and take away. Every change is saved with the site. */
export interface Arrangement {
  readonly things: readonly Thing[];
  /** Puts a thing on the surface at a touch, a shot or a ray's hit. Null if it does not fit or the place is taken. */
  add(kind: string, at: Target, radius?: number): Thing | null;
  /** Null, and no change, if it does not fit or the place is taken. */
  move(id: number, to: Target): Thing | null;
  remove(id: number): void;
  /** The thing under a touch or a shot. */
  thingAt(at: Target): Thing | null;
}

export interface SavedArrangement {
  name: string;
  things: { id: number; kind: string; position: Vec3; radius: number }[];
}

const MAX_THINGS = 1000;
const TOUCH_MARGIN_M = 0.05;

export const arrangementSchema: z.ZodType<SavedArrangement> = z.object({
  name: nameSchema,
  things: z
    .array(z.object({ id: z.int(), kind: nameSchema, position: vec3Schema, radius: z.number().min(0) }))
    .max(MAX_THINGS),
});

export function openArrangement(
  saved: SavedArrangement,
  spotAt: (point: Vec3, radius: number) => Spot | null,
  save: (arrangement: SavedArrangement) => void,
): Arrangement {
  const requireName = (name: string): void => {
    if (!nameSchema.safeParse(name).success)
      throw new RangeError(`A name needs 1 to 100 characters, and "${name}" has not.`);
  };
  requireName(saved.name);
  // A thing whose surface has gone stays saved, and is back when the furniture is.
  const stored = new Map(saved.things.map((thing) => [thing.id, thing]));
  const shown = new Map<number, Thing>();
  let lastId = Math.max(0, ...stored.keys());
  for (const { id, kind, position, radius } of saved.things) {
    const spot = spotAt(position, radius);
    if (spot) shown.set(id, { ...spot, id, kind });
  }
  const changed = (): void => save({ name: saved.name, things: [...stored.values()] });
  const put = (id: number, kind: string, at: Target, radius: number): Thing | null => {
    const spot = spotAt(pointOf(at), radius);
    if (
      !spot ||
      [...shown.values()].some(
        (other) => other.id !== id && distance(other.position, spot.position) < other.radius + radius,
      )
    )
      return null;
    const thing = { ...spot, id, kind };
    shown.set(id, thing);
    stored.set(id, { id, kind, position: [...spot.position], radius });
    changed();
    return thing;
  };
  return {
    get things() {
      return [...shown.values()];
    },
    add(kind, at, radius = DEFAULT_RADIUS_M) {
      requireName(kind);
      return stored.size < MAX_THINGS && radius >= 0 ? put(++lastId, kind, at, radius) : null;
    },
    move(id, to) {
      const thing = shown.get(id);
      return thing ? put(id, thing.kind, to, thing.radius) : null;
    },
    remove(id) {
      shown.delete(id);
      if (stored.delete(id)) changed();
    },
    thingAt(at) {
      const gap = ({ position, radius }: Thing): number => distance(position, pointOf(at)) - radius;
      const nearest = maxBy(shown.values(), (thing) => -gap(thing));
      return nearest && gap(nearest) <= TOUCH_MARGIN_M ? nearest : null;
    },
  };
}
