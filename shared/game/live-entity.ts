import type { Quaternion } from '../math/rotation.js';
import type { Vec3 } from '../math/vec3.js';
import type { Entity } from './definition.js';
import type { EntityState } from './entity-state.js';

/** An entity in the running game. */
export class LiveEntity implements Entity, EntityState {
  readonly id: number;
  readonly kind: string;
  position: Vec3;
  quaternion: Quaternion;
  velocity: Vec3;
  radius: number;
  data: object;
  readonly bornAt: number;
  lifetime: number | null;
  hittable: boolean;
  readonly #clock: { readonly time: number };

  constructor(state: EntityState, clock: { readonly time: number }) {
    this.id = state.id;
    this.kind = state.kind;
    this.position = [...state.position];
    this.quaternion = [...state.quaternion];
    this.velocity = [...state.velocity];
    this.radius = state.radius;
    this.data = state.data;
    this.bornAt = state.bornAt;
    this.lifetime = state.lifetime;
    this.hittable = state.hittable;
    this.#clock = clock;
  }

  get age(): number {
    return this.#clock.time - this.bornAt;
  }
}

/** A number that is not finite would spread through the game, and no page could draw it. An endless lifetime becomes none. */
export function requireFinite(entity: Entity): void {
  if (entity.lifetime === Number.POSITIVE_INFINITY) entity.lifetime = null;
  const { kind, position: p, quaternion: q, velocity: v, radius, lifetime } = entity;
  if (Number.isFinite(p[0] + p[1] + p[2] + q[0] + q[1] + q[2] + q[3] + v[0] + v[1] + v[2] + radius + (lifetime ?? 0)))
    return;
  const fields = { position: p, quaternion: q, velocity: v, radius, lifetime: lifetime ?? 0 };
  const [field, value] = Object.entries(fields).find(([, each]) => ![each].flat().every(Number.isFinite)) ?? [
    'motion',
    p,
  ];
  throw new RangeError(`The ${field} of a "${kind}" became [${value}], and it must be finite numbers.`);
}
