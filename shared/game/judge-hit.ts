import type { FreeSpace } from '../mapping/free-space.js';
import { clamp } from '../math/scalar.js';
import { maxBy } from '../math/statistics.js';
import { distance, dot, lerp, subtract, type Vec3 } from '../math/vec3.js';
import type { Hit } from './definition.js';

export interface Ball {
  position: Vec3;
  radius: number;
}

/** A palm, a foot or a ball is wide, so its centre may land beside what it covers. */
const MARGIN_M: Record<Hit<'ball'>['by'], number> = { touch: 0.05, stomp: 0.1, shot: 0.02, ball: 0.1 };

/**
 * The ball that a hit is on. A shot lands on the real room, where the picture of a floating thing is, so it takes the
 * first such thing on its way from the eye. Otherwise the nearest ball wins.
 */
export function judgeHit<B extends Ball>(
  { by, position }: Hit<'ball'>,
  balls: B[],
  eye: Vec3,
  space: FreeSpace,
): B | undefined {
  const gapFrom = (point: Vec3, ball: Ball): number => distance(point, ball.position) - ball.radius;
  const way = subtract(position, eye);
  const isShotThrough = (ball: Ball): boolean => {
    const share = dot(subtract(ball.position, eye), way) / dot(way, way);
    const isOnTheWay = share > 0 && gapFrom(lerp(eye, position, clamp(share, 0, 1)), ball) <= share * MARGIN_M.shot;
    return isOnTheWay && space.isAfloat(ball.position);
  };
  const first = by === 'shot' ? maxBy(balls.filter(isShotThrough), (ball) => -gapFrom(eye, ball)) : undefined;
  const nearest = maxBy(balls, (ball) => -gapFrom(position, ball));
  return first ?? (nearest && gapFrom(position, nearest) <= MARGIN_M[by] ? nearest : undefined);
}
