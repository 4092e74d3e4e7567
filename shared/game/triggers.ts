import { fromQuaternion, rotate, transpose } from '../math/rotation.js';
import { clamp } from '../math/scalar.js';
import { distance, subtract, type Vec3 } from '../math/vec3.js';
import type { Entity, PlayerBody } from './definition.js';

/** A player is a capsule of this radius, from the floor up to the middle of the head. */
const BODY_RADIUS_M = 0.15;
/** One who is inside must get this much further to have left, so that the tracker's jitter does not fire a trap twice. */
const LEAVING_MARGIN_M = 0.08;
const SAMPLE_M = 0.05;

/** Which players are in each trigger volume. */
export class Triggers {
  private readonly visitors = new WeakMap<Entity, PlayerBody[]>();

  constructor(private readonly floorY: number) {}

  playersIn(entity: Entity): PlayerBody[] {
    return this.visitors.get(entity) ?? [];
  }

  /** Without a size, the volume is the entity's ball. */
  update(
    entity: Entity,
    size: Vec3 | undefined,
    players: readonly PlayerBody[],
  ): { entered: PlayerBody[]; left: PlayerBody[] } {
    const before = this.playersIn(entity);
    const isAmong = (list: PlayerBody[], { id }: PlayerBody): boolean => list.some((each) => each.id === id);
    const now = players.filter(
      (player) =>
        this.gap(entity, size, player.head) <= BODY_RADIUS_M + (isAmong(before, player) ? LEAVING_MARGIN_M : 0),
    );
    this.visitors.set(entity, now);
    return {
      entered: now.filter((each) => !isAmong(before, each)),
      left: before.filter((each) => !isAmong(now, each)),
    };
  }

  private gap({ position, quaternion, radius }: Entity, size: Vec3 | undefined, [x, top, z]: Vec3): number {
    if (!size) return distance(position, [x, clamp(position[1], this.floorY, top), z]) - radius;
    const boxFromWorld = transpose(fromQuaternion(quaternion));
    let nearest = Number.POSITIVE_INFINITY;
    for (let y = top; y >= this.floorY - SAMPLE_M; y -= SAMPLE_M) {
      const local = rotate(boxFromWorld, subtract([x, y, z], position));
      nearest = Math.min(
        nearest,
        Math.hypot(...local.map((part, axis) => Math.max(0, Math.abs(part) - size[axis] / 2))),
      );
    }
    return nearest;
  }
}
