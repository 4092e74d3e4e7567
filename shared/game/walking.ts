import { Matrix4, Quaternion, Vector3 } from 'three';
import type { FreeSpace } from '../mapping/free-space.js';
import type { Target } from '../mapping/spot-query.js';
import { pointOf } from '../mapping/spots.js';
import type { Route, Search, Waypoint } from '../mapping/terrain/paths.js';
import type { WalkLimits } from '../mapping/terrain/terrain.js';
import type { Walker } from '../mapping/terrain/walker.js';
import { clamp } from '../math/scalar.js';
import type { Vec2, Vec3 } from '../math/vec3.js';
import type { Entity, Progress, WalkOptions } from './definition.js';

const DEFAULT_SPEED = 0.5;
const MAX_SPEED = 100;
/** The share of its remaining turn that a walker's look makes in a tick, so that corners do not snap. */
const EASING = 0.3;
/** Of half the angle within which a look has finished turning. */
const SETTLED_COSINE = Math.cos(0.003 / 2);
const REPLAN = { afterSeconds: 0.4, targetMovedM: 0.1 };
/** What a blocked walker tries, to slide along whatever stops it. */
const SLIDES = [0.5, -0.5, 1, -1, 1.4, -1.4];

interface Journey {
  target: Vector3;
  plannedAt: number;
  search: Search;
  /** Null while the search goes on. */
  route: Route | null;
}

/** What a walking entity's pose leaves out. */
interface Gait {
  walker: Walker;
  /** The position and quaternion last written, so that a change by the game shows. */
  written: Float64Array;
  /** Whether it moved in this tick, and whether it did or its look is still turning. */
  hasMoved: boolean;
  isActive: boolean;
  steered: { angle: number; at: number } | null;
  journey: Journey | null;
}

const scratch = {
  vector: new Vector3(),
  left: new Vector3(),
  front: new Vector3(),
  basis: new Matrix4(),
  turn: new Quaternion(),
};

/** Moves entities over the room's surfaces, upright to them. */
export class Walking {
  private readonly gaits = new Map<Entity, Gait>();

  constructor(
    private readonly space: FreeSpace,
    private readonly clock: { readonly time: number; readonly dt: number },
  ) {}

  walk(entity: Entity, options: WalkOptions): boolean {
    const gait = this.gaitOf(entity);
    if (!gait) return false;
    gait.journey = null;
    const isClear = gait.walker.advance(this.strideOf(options), options, options.radius ?? entity.radius);
    this.write(entity, gait);
    return isClear;
  }

  turn(entity: Entity, angle: number): void {
    if (!Number.isFinite(angle)) throw new RangeError(`Cannot turn "${entity.kind}" by ${angle} radians.`);
    this.gaitOf(entity)?.walker.turn(angle);
  }

  face(entity: Entity, target: Target, turnRate = Number.POSITIVE_INFINITY): number {
    const walker = this.gaitOf(entity)?.walker;
    if (!walker) return 0;
    const goal = this.space.footingAt(target);
    if (!goal) return 0;
    const angle = walker.angleTo(unfolded(walker, goal));
    const turned = clamp(angle, -turnRate * this.clock.dt, turnRate * this.clock.dt);
    walker.turn(turned);
    return Math.abs(angle - turned);
  }

  /** The eye sets the stick's meaning when it is first pushed. That is then carried around corners, so they cannot trap it. */
  steer(entity: Entity, [x, y]: Vec2, eye: Vec3, options: WalkOptions): boolean {
    const gait = this.gaitOf(entity);
    const tilt = Math.min(1, Math.hypot(x, y));
    if (!gait || !(tilt > 0)) return gait !== null;
    const { walker, steered } = gait;
    const { time, dt } = this.clock;
    const angle = Math.atan2(y, x);
    if (steered && time - steered.at < 1.5 * dt) walker.turn(angle - steered.angle);
    else {
      const sight = walker.centre.clone().sub(scratch.vector.fromArray(eye));
      const { out } = walker.contact;
      // On an upright surface, up the stick is up the room. On a level one, it is away from the eye.
      walker.face(Math.abs(out.y) < 0.7 ? new Vector3(0, 1, 0) : sight.multiplyScalar(Math.sign(out.y)));
      walker.turn(angle - Math.PI / 2);
    }
    gait.journey = null;
    gait.steered = { angle, at: time };
    const isClear = slide(walker, tilt * this.strideOf(options), options, options.radius ?? entity.radius);
    this.write(entity, gait);
    return isClear;
  }

  walkTo(entity: Entity, target: Target, options: WalkOptions): Progress {
    const gait = this.gaitOf(entity);
    const journey = gait && this.journeyOf(gait, target, options, options.radius ?? entity.radius);
    if (!journey) return 'blocked';
    journey.route ??= journey.search.next().value ?? null;
    if (!journey.route) return 'walking';
    const { waypoints, isComplete } = journey.route;
    for (let left = Math.abs(this.strideOf(options)); waypoints.length > 0 && left > 0; ) {
      left = gait.walker.glide(waypoints[0].centre, left);
      if (left >= 0) waypoints.shift();
    }
    this.write(entity, gait);
    if (waypoints.length > 0) return 'walking';
    return isComplete ? 'arrived' : 'blocked';
  }

  forget(entity: Entity): void {
    this.gaits.delete(entity);
  }

  /** Eases each walker's look towards its surface and its heading, and stops those that have stopped. */
  endTick(): void {
    this.gaits.forEach((gait, entity) => {
      if (!gait.isActive) return;
      gait.isActive = isAsWritten(entity, gait);
      if (!gait.isActive) return;
      const isSettled = ease(entity.quaternion, poseOf(gait.walker));
      for (let i = 0; i < 4; i++) gait.written[3 + i] = entity.quaternion[i];
      if (!gait.hasMoved) entity.velocity.fill(0);
      gait.isActive = gait.hasMoved || !isSettled;
      gait.hasMoved = false;
    });
  }

  private strideOf({ speed = DEFAULT_SPEED }: WalkOptions): number {
    if (!(Math.abs(speed) <= MAX_SPEED))
      throw new RangeError(`A speed must be at most ${MAX_SPEED} m/s, not ${speed}.`);
    return speed * this.clock.dt;
  }

  private gaitOf(entity: Entity): Gait | null {
    const known = this.gaits.get(entity);
    if (known && isAsWritten(entity, known)) {
      known.isActive = true;
      return known;
    }
    const walker = this.space.footingAt(entity);
    if (!walker) return null;
    // The arrays are written in place from now on, so they must not be a spot's or another entity's.
    Object.assign(entity, { position: [...entity.position], quaternion: [...entity.quaternion], velocity: [0, 0, 0] });
    const written = Float64Array.of(...entity.position, ...entity.quaternion);
    const gait = { walker, written, hasMoved: known?.hasMoved ?? false, isActive: true, steered: null, journey: null };
    this.gaits.set(entity, gait);
    return gait;
  }

  private journeyOf(gait: Gait, target: Target, limits: WalkLimits, radius: number): Journey | null {
    const { journey, walker } = gait;
    const { time } = this.clock;
    const point = scratch.vector.fromArray(pointOf(target));
    if (journey) {
      const { route, plannedAt } = journey;
      const hasArrived = route?.isComplete && route.waypoints.length === 0;
      const mayReplan = route && (hasArrived || time - plannedAt >= REPLAN.afterSeconds);
      if (!mayReplan || journey.target.distanceTo(point) <= REPLAN.targetMovedM) return journey;
    }
    const planned = point.clone();
    const goal = this.space.footingAt(target);
    gait.journey = goal && {
      target: planned,
      plannedAt: time,
      search: this.space.paths.search(walker, goal, limits, radius),
      route: null,
    };
    return gait.journey;
  }

  private write({ position, velocity }: Entity, gait: Gait): void {
    const { written } = gait;
    const {
      heading,
      contact: { foot },
    } = gait.walker;
    // Its foot skips across an inward corner, so the velocity takes its direction from the heading.
    const ahead =
      (foot.x - position[0]) * heading.x + (foot.y - position[1]) * heading.y + (foot.z - position[2]) * heading.z;
    const speed = ahead / this.clock.dt;
    velocity[0] = speed * heading.x;
    velocity[1] = speed * heading.y;
    velocity[2] = speed * heading.z;
    position[0] = written[0] = foot.x;
    position[1] = written[1] = foot.y;
    position[2] = written[2] = foot.z;
    gait.hasMoved = true;
  }
}

function isAsWritten({ position, quaternion }: Entity, { written }: Gait): boolean {
  for (let i = 0; i < 7; i++) if (written[i] !== (i < 3 ? position[i] : quaternion[i - 3])) return false;
  return true;
}

/** Turns a quaternion part of the way to another, or all of it once they are close. Returns whether they are. */
function ease(shown: number[], { x, y, z, w }: Quaternion): boolean {
  const cosine = shown[0] * x + shown[1] * y + shown[2] * z + shown[3] * w;
  const isSettled = Math.abs(cosine) > SETTLED_COSINE;
  const kept = isSettled ? 0 : 1 - EASING;
  const taken = cosine < 0 ? kept - 1 : 1 - kept;
  shown[0] = kept * shown[0] + taken * x;
  shown[1] = kept * shown[1] + taken * y;
  shown[2] = kept * shown[2] + taken * z;
  shown[3] = kept * shown[3] + taken * w;
  const size = Math.sqrt(shown[0] ** 2 + shown[1] ** 2 + shown[2] ** 2 + shown[3] ** 2);
  for (let i = 0; i < 4; i++) shown[i] /= size;
  return isSettled;
}

function poseOf({ heading, contact: { normal } }: Walker): Quaternion {
  const { left, front, basis, turn } = scratch;
  front.crossVectors(left.crossVectors(normal, heading).normalize(), normal);
  return turn.setFromRotationMatrix(basis.makeBasis(left, normal, front));
}

/** The way to a waypoint when its surface is folded flat onto the walker's, about the line where the two meet. */
function unfolded({ centre, contact: { out } }: Walker, to: Waypoint): Vector3 {
  const way = scratch.front.subVectors(to.centre, centre);
  return way.addScaledVector(to.contact.out, -way.dot(out));
}

/** Advances, or else goes as far along the obstacle as the heading has a share in that direction. */
function slide(walker: Walker, distance: number, limits: WalkLimits, radius: number): boolean {
  if (walker.advance(distance, limits, radius)) return true;
  for (const angle of SLIDES) {
    walker.turn(angle);
    const isClear = walker.advance(distance * Math.cos(angle), limits, radius);
    walker.turn(-angle);
    if (isClear) break;
  }
  return false;
}
