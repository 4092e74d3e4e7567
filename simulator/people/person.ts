import type { BodyClip } from '../../shared/motion/pose.js';
import { Imager } from '../optics/optics.js';
import type { Installation } from '../optics/true-devices.js';
import { ADULT, type Body, type Build, gapToCapsule, type Posture, poseBody } from '../scene/body.js';
import { castRay } from '../scene/solids.js';
import { between, inner, minus, norm, plus, unit, type Vector } from '../vectors.js';
import { perform } from './clip-motion.js';
import { fly } from './flight.js';
import { FloorPlan } from './floor-plan.js';
import {
  type Hands,
  type Motion,
  releasePoint,
  STOMPING_DISTANCE_M,
  STRETCH_M,
  shoot,
  standing,
  stomp,
  stretched,
  throwBall,
  touch,
  touchingDistance,
  walk,
  yawTowards,
} from './gestures.js';

/** `touch` becomes a stomp on the floor. `gap` holds the palm off the surface. */
export type Gesture =
  | { do: 'walk' | 'shoot'; point: Vector }
  | { do: 'touch'; point: Vector; normal: Vector; gap?: number; hold?: number; hands?: Hands };

/** `perform` walks to the point and plays a clip there. */
export type Action =
  Gesture | { do: 'perform'; point: Vector; clip: BodyClip } | { do: 'throw'; point: Vector; speed: number };

export interface PersonState {
  body: Body;
  /** The gun's infrared spot. */
  spot: Vector | null;
  /** The centre of a ball that they have thrown. */
  ball?: Vector | null;
}

const FLOOR_LEVEL_M = 0.05;
const MAX_TOUCH_HEIGHT_M = 2;
const STANCE_TOLERANCE_M = 0.15;
const SIDEWAYS_RADIUS_M = 0.11;
const EYE_HEIGHT_M = 1.55;
/** How far out of their way a person goes so that a sensor can see what they do. */
const DETOUR_FOR_SENSOR_M = 10;

/** Someone who walks, touches, stomps, shoots and throws. Their movement is a pure function of time, once planned. */
export class Person {
  private readonly plan: FloorPlan;
  /** For someone who also goes sideways between furniture, and stretches over it. */
  private readonly squeezes: FloorPlan | null;
  private timeline: { start: number; motion: Motion }[] = [];
  private resting: Posture;

  constructor(
    private readonly installation: Installation,
    position: Vector,
    private readonly build: Build = ADULT,
    { isNimble = false } = {},
  ) {
    this.squeezes = isNimble ? new FloorPlan(installation.room, SIDEWAYS_RADIUS_M) : null;
    this.plan = new FloorPlan(installation.room);
    this.resting = standing(this.plan.nearest(position), 0);
  }

  get places(): Vector[] {
    return this.plan.places;
  }

  /** When everything planned so far is over. */
  get freeAt(): number {
    const last = this.timeline.at(-1);
    return last ? last.start + last.motion.duration : Number.NEGATIVE_INFINITY;
  }

  stateAt(time: number): PersonState {
    const entry = this.timeline.findLast(({ start }) => start <= time) ?? this.timeline[0];
    if (!entry) return { body: poseBody(this.resting, this.build), spot: null };
    const elapsed = Math.max(0, Math.min(time - entry.start, entry.motion.duration));
    return {
      body: entry.motion.bodyAt?.(elapsed) ?? poseBody(entry.motion.at(elapsed), this.build),
      spot: entry.motion.spotAt?.(elapsed) ?? null,
      ball: entry.motion.ballAt?.(elapsed),
    };
  }

  /** Stops a walk in its tracks, and drops what was planned after the present gesture. */
  interrupt(time: number): void {
    const current = this.timeline.findLast(({ start }) => start <= time);
    if (!current || time >= this.freeAt) return;
    const { position, yaw } = current.motion.at(Math.min(time - current.start, current.motion.duration));
    this.resting = standing(position, yaw);
    this.timeline = current.motion.contactAt === undefined ? [] : [current];
  }

  /** Plans an action after those already planned. Returns the time of its contact, or null when it cannot be done. */
  act(action: Action, now: number): number | null {
    const motions = this.motionsFor(action);
    if (!motions) return null;
    let start = Math.max(now, this.freeAt);
    this.timeline = this.timeline.filter((entry) => entry.start + entry.motion.duration >= now);
    for (const motion of motions) {
      this.timeline.push({ start, motion });
      start += motion.duration;
    }
    const { start: lastStart, motion: last } = this.timeline[this.timeline.length - 1];
    const { position, yaw } = last.at(last.duration);
    this.resting = standing(position, yaw);
    return lastStart + (last.contactAt ?? last.duration);
  }

  private motionsFor(action: Action): Motion[] | null {
    const { point } = action;
    const { position, yaw } = this.resting;
    if (action.do === 'walk') {
      const route = this.route(position, this.plan.nearest(point));
      return route && [walk(route, yaw, yawTowards(route[route.length - 2], point))];
    }
    if (action.do === 'perform') {
      const place = this.plan.nearest(point);
      const route = this.route(position, place);
      return route && [walk(route, yaw, yaw), perform(standing(place, yaw), action.clip)];
    }
    if (action.do === 'throw') {
      const stance = standing(position, yawTowards(position, point));
      const flight = fly(this.installation.room.solids, releasePoint(stance), point, action.speed);
      return flight && [walk([position, position], yaw, stance.yaw), throwBall(stance, flight)];
    }
    if (action.do !== 'touch')
      return this.approach(
        point,
        (place) => this.sees(place, point),
        (stance) => shoot(stance, point),
      );
    if (point[1] > MAX_TOUCH_HEIGHT_M) return null;
    const isStomp = point[1] < FLOOR_LEVEL_M && action.normal[1] > 0.9;
    const distance = isStomp ? STOMPING_DISTANCE_M : touchingDistance(point[1]);
    const suits = (place: Vector): boolean => {
      const away = minus(place, [point[0], 0, point[2]]);
      return (
        Math.abs(norm(away) - distance) < STANCE_TOLERANCE_M &&
        (action.normal[1] > 0.7 || inner(unit(away), action.normal) > 0.5) &&
        this.sees(place, point)
      );
    };
    const easy = this.approach(point, suits, (stance) =>
      isStomp ? stomp(stance, point) : touch(stance, point, action.normal, action.gap, action.hold, action.hands),
    );
    return easy ?? (this.squeezes ? this.stretchTo(point, action.normal) : null);
  }

  /** From as near as they can get, over whatever is between. */
  private stretchTo(point: Vector, normal: Vector): Motion[] | null {
    const gapFrom = (place: Vector): number => Math.hypot(place[0] - point[0], place[2] - point[2]);
    const isInFront = (place: Vector): boolean => inner(minus(plus(place, [0, EYE_HEIGHT_M, 0]), point), normal) > 0;
    for (const share of [0.5, 0.7, 0.85, 1]) {
      const motions = this.approach(
        point,
        (place) => gapFrom(place) <= share * STRETCH_M && isInFront(place),
        (stance) => stretched(touch(stance, point, normal), gapFrom(stance.position) - touchingDistance(point[1])),
      );
      if (motions) return motions;
    }
    return null;
  }

  /** Walks to the nearest suitable place from which the person does not hide the target from every sensor. */
  private approach(
    target: Vector,
    suits: (place: Vector) => boolean,
    gesture: (stance: Posture) => Motion,
  ): Motion[] | null {
    const { position, yaw } = this.resting;
    const byDistance = [position, ...this.plan.places].sort(
      (a, b) => norm(minus(a, position)) - norm(minus(b, position)),
    );
    const sensors = this.installation.units
      .map(({ sensor }) => sensor.depth)
      .filter((optics) => new Imager(optics).pixelOf(target) && this.isOpen(optics.stance.origin, target));
    let best: { place: Vector; motion: Motion; cost: number } | null = null;
    for (const place of byDistance) {
      const distance = norm(minus(place, position));
      if (best && best.cost <= distance) break;
      if (!suits(place)) continue;
      const motion = gesture(standing(place, yawTowards(place, target)));
      const body = poseBody(motion.at(motion.contactAt ?? 0));
      const isHidden = sensors.length > 0 && sensors.every(({ stance }) => hides(body, stance.origin, target));
      const cost = distance + (isHidden ? DETOUR_FOR_SENSOR_M : 0);
      if (!best || cost < best.cost) best = { place, motion, cost };
    }
    const route = best && this.route(position, best.place);
    return best && route && [walk(route, yaw, yawTowards(best.place, target)), best.motion];
  }

  private route(from: Vector, to: Vector): Vector[] | null {
    return this.plan.route(from, to) ?? this.squeezes?.route(from, to) ?? null;
  }

  private sees(place: Vector, target: Vector): boolean {
    return this.isOpen(plus(place, [0, EYE_HEIGHT_M, 0]), target);
  }

  private isOpen(from: Vector, to: Vector): boolean {
    const path = minus(to, from);
    return (
      (castRay(this.installation.room.solids, from, unit(path))?.distance ?? Number.POSITIVE_INFINITY) >
      norm(path) - 0.03
    );
  }
}

/** Whether a body stands in the line from a sensor to a point, apart from the hand or foot at the point itself. */
function hides({ capsules }: Body, sensor: Vector, point: Vector): boolean {
  const length = norm(minus(sensor, point));
  for (let along = 0.2; along < Math.min(length, 2.5); along += 0.06) {
    const sample = between(point, sensor, along / length);
    if (capsules.some((capsule) => gapToCapsule(capsule, sample) < 0.07)) return true;
  }
  return false;
}
