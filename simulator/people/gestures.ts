import {
  type Body,
  FIST_RADIUS,
  HIP_HEIGHT,
  PALM_RADIUS,
  type Posture,
  SHOULDER_HALF_WIDTH,
  TORSO_LENGTH,
} from '../scene/body.js';
import { between, heading, inner, limit, minus, norm, plus, unit, type Vector } from '../vectors.js';
import { BALL_RADIUS, type Flight } from './flight.js';

/** A stretch of movement. `at` takes the seconds since it began. */
export interface Motion {
  duration: number;
  at(time: number): Posture;
  /** Replaces the body that the posture would give. */
  bodyAt?(time: number): Body;
  /** The moment at which a hand or a foot lands, or the gun fires. */
  contactAt?: number;
  /** Where the gun's infrared spot is, while it shines. */
  spotAt?(time: number): Vector | null;
  /** Where a thrown ball is, while it flies. */
  ballAt?(time: number): Vector | null;
}

const WALKING_SPEED = 1.4;
const STEP_LENGTH_M = 0.62;
const ARM_REACH_M = 0.5;
const MAX_LEAN = 1;
const UP: Vector = [0, 1, 0];

const ease = (share: number): number => limit(share, 0, 1) ** 2 * (3 - 2 * limit(share, 0, 1));
/** Rises over `rise` seconds from `start`, holds for `hold`, and falls again. */
const pulse = (time: number, start: number, rise: number, hold: number): number =>
  ease((time - start) / rise) - ease((time - start - rise - hold) / rise);

export const standing = (position: Vector, yaw: number): Posture => ({
  position,
  yaw,
  gait: 0,
  stride: 0,
  lean: 0,
  crouch: 0,
});

export function yawTowards(from: Vector, to: Vector): number {
  return Math.atan2(from[0] - to[0], from[2] - to[2]);
}

function turned(from: number, to: number, share: number): number {
  return from + Math.atan2(Math.sin(to - from), Math.cos(to - from)) * ease(share);
}

export function walk(route: Vector[], startYaw: number, endYaw: number): Motion {
  const legs = route.slice(1).map((corner, i) => norm(minus(corner, route[i])));
  const total = legs.reduce((sum, leg) => sum + leg, 0);
  const pointAt = (distance: number): Vector => {
    let left = limit(distance, 0, total);
    for (const [i, leg] of legs.entries()) {
      if (left <= leg && leg > 0) return between(route[i], route[i + 1], left / leg);
      left -= leg;
    }
    return route[route.length - 1];
  };
  const TURN_TIME = 0.3;
  const duration = total / WALKING_SPEED + TURN_TIME;
  return {
    duration,
    at(time) {
      const distance = (total * time) / duration;
      const course = total > 0.2 ? yawTowards(pointAt(distance - 0.25), pointAt(distance + 0.25)) : endYaw;
      const yaw = turned(turned(startYaw, course, time / TURN_TIME), endYaw, 1 - (duration - time) / TURN_TIME);
      const stride = Math.min(1, total) * ease(time / 0.2) * ease((duration - time) / 0.2);
      return { ...standing(pointAt(distance), yaw), gait: (Math.PI * distance) / STEP_LENGTH_M, stride };
    },
  };
}

/** How far a person bends to bring their shoulder within reach of a height. */
function stoopFor(height: number): { lean: number; crouch: number } {
  const drop = limit(HIP_HEIGHT + TORSO_LENGTH - (height + 0.3), 0, 0.8);
  const lean = Math.min(MAX_LEAN, Math.acos(1 - Math.min(1, drop / 2 / TORSO_LENGTH)));
  return { lean, crouch: drop - TORSO_LENGTH * (1 - Math.cos(lean)) };
}

/** How far from a point, along the floor, a person stands to touch it. */
export function touchingDistance(height: number): number {
  return Math.hypot(ARM_REACH_M + TORSO_LENGTH * Math.sin(stoopFor(height).lean), SHOULDER_HALF_WIDTH);
}

/** As far along the floor as someone reaches who bends right over the furniture. */
export const STRETCH_M = 1.15;

/** Bends further, for a stance that is so much too far from what it touches. */
export function stretched(motion: Motion, furtherM: number): Motion {
  return {
    ...motion,
    at(time) {
      const posture = motion.at(time);
      const forward = Math.sin(posture.lean) + ((posture.hand?.share ?? 0) * Math.max(0, furtherM)) / TORSO_LENGTH;
      return { ...posture, lean: Math.max(posture.lean, Math.min(MAX_LEAN, Math.asin(Math.min(1, forward)))) };
    },
  };
}

/** `both` puts two palms side by side, either side of the point. */
export type Hands = 'palm' | 'fist' | 'both';
export const BOTH_HANDS_APART_M = 0.13;

/** Presses a hand on a surface, or holds it `gap` metres off, for `hold` seconds. The last stretch comes in along the normal. */
export function touch(
  stance: Posture,
  point: Vector,
  normal: Vector,
  gap = 0,
  hold = 0.4,
  hands: Hands = 'palm',
): Motion {
  const { lean, crouch } = stoopFor(point[1]);
  const right = heading(stance.yaw - Math.PI / 2);
  const along = unit(plus(right, normal, -inner(right, normal)));
  const [aside, isFist] = [hands === 'both' ? BOTH_HANDS_APART_M / 2 : 0, hands === 'fist'];
  return {
    duration: 1.1 + hold,
    contactAt: 0.55,
    at(time) {
      const share = pulse(time, 0, 0.4, 0.3 + hold);
      const height = (isFist ? FIST_RADIUS : PALM_RADIUS) + gap + 0.15 * (1 - pulse(time, 0.35, 0.2, hold));
      const middle = plus(point, normal, height);
      return {
        ...stance,
        lean: lean * share,
        crouch: crouch * share,
        hand: { point: plus(middle, along, aside), normal, share, isFist },
        leftHand: aside > 0 ? { point: plus(middle, along, -aside), normal, share } : undefined,
        gaze: point,
      };
    },
  };
}

export const STOMPING_DISTANCE_M = 0.5;

export function stomp(stance: Posture, point: Vector): Motion {
  return {
    duration: 1.4,
    contactAt: 0.5,
    at(time) {
      const share = pulse(time, 0, 0.35, 0.7);
      const height = 0.25 * (1 - pulse(time, 0.38, 0.12, 0.45));
      return { ...stance, crouch: 0.1 * share, foot: { point: plus(point, UP, height), share }, gaze: point };
    },
  };
}

const FLASH = { start: 0.35, duration: 0.14 };

export function shoot(stance: Posture, point: Vector): Motion {
  const shoulder = plus(stance.position, UP, HIP_HEIGHT + TORSO_LENGTH);
  const muzzle = plus(shoulder, unit(minus(point, shoulder)), 0.55);
  return {
    duration: 0.9,
    contactAt: FLASH.start,
    at: (time) => ({ ...stance, hand: { point: muzzle, normal: UP, share: pulse(time, 0, 0.3, 0.3) }, gaze: point }),
    spotAt: (time) => (time >= FLASH.start && time < FLASH.start + FLASH.duration ? point : null),
  };
}

const RELEASE_SECONDS = 0.3;

/** Where the ball leaves the hand of someone who throws at a point. */
export function releasePoint({ position, yaw }: Posture): Vector {
  return plus(plus(plus(position, UP, 1.55), heading(yaw), 0.5), heading(yaw - Math.PI / 2), SHOULDER_HALF_WIDTH);
}

export function throwBall(stance: Posture, flight: Flight): Motion {
  const point = plus(releasePoint(stance), heading(stance.yaw), -BALL_RADIUS);
  return {
    duration: RELEASE_SECONDS + flight.duration,
    contactAt: RELEASE_SECONDS + flight.impact.time,
    at: (time) => ({
      ...stance,
      hand: { point, normal: heading(stance.yaw + Math.PI), share: pulse(time, 0, RELEASE_SECONDS, 0.1) },
      gaze: flight.impact.point,
    }),
    ballAt: (time) => flight.at(time - RELEASE_SECONDS),
  };
}
