import { GRAVITY, positionAt } from '../../../shared/geometry/flight.js';
import { maxBy, median, sum } from '../../../shared/math/statistics.js';
import { addScaled, centroid, distance, length, scale, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import type { BallFlight, BallImpact } from '../../../shared/protocol/observation.js';
import type { BallShape } from './ball-shapes.js';
import type { SensorView } from './sensor-view.js';

const SPEED = { least: 2, most: 25 };
/** How far from its path a ball may turn up: a fixed part, and what drag and spin add in m/s². */
const GATE = { metres: 0.07, acceleration: 15 };
/** Drag bends a path, so only the last sightings are fitted. */
const FITTED = 4;
const FIRST_FITTED = 3;
/** Two sightings make a path only if they are plain, and this close in time. Otherwise a third must bear them out. */
const SURE_STEP_SECONDS = 0.075;
const LONGEST_STEP_SECONDS = 0.15;
const LONGEST_UNSEEN_SECONDS = 0.25;
const SAME_SIZE = 1.5;
const STILL_M = 0.05;
const MOST_SHAPES = 16;
/** The room is searched this far beyond the ball's surface. */
const SEARCH_M = 0.1;
/** A ball first shows further than this from whatever is behind the person who threw it. */
const LONGEST_REBOUND_M = 0.5;
const CONTACT_PATCH_M = 0.012;
const HIDDEN_BEHIND_MM = 500;
/** Sightings that lie further from their path have a bounce between them. */
const BENT_M = 0.025;

interface Sighting extends Pick<BallShape, 'centre' | 'radius' | 'isPlain'> {
  time: number;
}

/** A ball in free flight, fitted to its sightings. */
class Path {
  readonly radius: number;
  /** Of the last sighting. */
  readonly time: number;
  readonly position: Vec3;
  readonly velocity: Vec3;
  /** Up to when it is known to have met nothing. */
  clearUntil: number;
  isHandedOn = false;

  constructor(readonly sightings: Sighting[]) {
    const fitted = sightings.slice(-FITTED);
    this.radius = median(sightings.map(({ radius }) => radius));
    this.time = this.clearUntil = fitted[fitted.length - 1].time;
    const times = fitted.map(({ time }) => time - this.time);
    // Without its fall, the path is a straight line.
    const straight = fitted.map(({ centre }, k) => addScaled(centre, GRAVITY, -(times[k] ** 2) / 2));
    const [meanTime, mean] = [sum(times) / times.length, centroid(straight)];
    const moment = straight.reduce<Vec3>((total, point, k) => addScaled(total, point, times[k] - meanTime), [0, 0, 0]);
    this.velocity = scale(moment, 1 / sum(times.map((time) => (time - meanTime) ** 2)));
    this.position = addScaled(mean, this.velocity, -meanTime);
  }

  get isSure(): boolean {
    const { sightings, time } = this;
    const plain = sightings.filter(({ isPlain }) => isPlain).length;
    return sightings.length > 2 ? plain > 0 : plain === 2 && time - sightings[0].time < SURE_STEP_SECONDS;
  }

  velocityAt(time: number): Vec3 {
    return addScaled(this.velocity, GRAVITY, time - this.time);
  }

  at(time: number): Vec3 {
    return positionAt(this, time - this.time);
  }
}

/** A ball moves up to half a metre between frames, so no frame shows it on the wall. Its path says where it got there. */
export class BallPaths {
  private paths: Path[] = [];
  /** The last frames' shapes that are on no path of three yet. */
  private loose: Sighting[] = [];

  constructor(
    private readonly view: SensorView,
    private readonly roomMm: Float32Array,
  ) {}

  /** Where the balls that are surely in the air should be by then. */
  expectedAt(time: number): Vec3[] {
    return this.paths.filter((path) => path.isSure).map((path) => path.at(time));
  }

  /** Returns the impacts since the last frame, and the balls that have gone out of sight. */
  update(shapes: BallShape[], image: Uint16Array, time: number): { balls: BallImpact[]; flights: BallFlight[] } {
    const flights: BallFlight[] = [];
    const fresh = new Set(shapes.slice(0, MOST_SHAPES).map(({ blob, ...shape }) => ({ ...shape, time })));
    const impacts: BallImpact[] = [];
    const kept: Path[] = [];
    // After a stall it is too late to tell.
    for (const path of this.paths.filter((each) => time - each.time < 2 * LONGEST_UNSEEN_SECONDS)) {
      const expected = path.at(time);
      const seen = maxBy(fresh, ({ centre }) => -distance(centre, expected));
      const gate = GATE.metres + (GATE.acceleration * (time - path.time) ** 2) / 2;
      const goesOn = seen && distance(seen.centre, expected) < gate && isSameSize(seen, path);
      // What it is plainly seen to have flown through is no longer there.
      const impact = goesOn && seen.isPlain ? null : this.impactOf(path, time);
      if (impact) {
        if (path.isSure) impacts.push(impact);
      } else if (goesOn) {
        const longer = new Path([...path.sightings, seen]);
        if (longer.sightings.length === FIRST_FITTED && longer.isSure) impacts.push(...this.reboundOf(longer, time));
        fresh.delete(seen);
        kept.push(longer);
      } else if (time - path.time < LONGEST_UNSEEN_SECONDS && !this.showsNothingAt(image, expected, path.radius)) {
        kept.push(path);
        if (path.isHandedOn || !path.isSure || !this.isOutOfSight(image, expected)) continue;
        path.isHandedOn = true;
        flights.push({ position: path.position, velocity: path.velocity, radius: path.radius, ago: time - path.time });
      }
    }
    const earlier = this.loose.filter((each) => time > each.time && time - each.time < LONGEST_STEP_SECONDS);
    const begun = [...fresh].flatMap((second) =>
      earlier
        .filter((first) => isSameSize(first, second))
        .map((first) => new Path([first, second]))
        .filter((path) => isPlausible(path, [...earlier, ...fresh])),
    );
    this.paths = [...kept, ...begun];
    this.loose = [...earlier.filter((each) => time - each.time < SURE_STEP_SECONDS / 2), ...fresh];
    return { balls: impacts, flights };
  }

  private impactOf(path: Path, now: number): BallImpact | null {
    const met = this.meeting(path, path.clearUntil, now);
    if (!met) path.clearUntil = now;
    // A ball that was already on the surface is rolling.
    if (!met || (met.time === path.time && met.gap < -path.radius / 4)) return null;
    return { position: met.position, velocity: path.velocityAt(met.time), ago: now - met.time };
  }

  /** Where a new path left the room, for a ball whose way there was hidden. */
  private reboundOf(path: Path, now: number): BallImpact[] {
    if (path.sightings.some(({ centre, time }) => distance(centre, path.at(time)) > BENT_M)) return [];
    const [{ time: first }] = path.sightings;
    const met = this.meeting(path, first, first - LONGEST_REBOUND_M / length(path.velocity));
    const hasLeft = this.roomAround(path.position, path.radius).gap > path.radius / 2;
    return met && hasLeft
      ? [{ position: met.position, velocity: path.velocityAt(met.time), ago: now - met.time, isRebound: true }]
      : [];
  }

  /** Follows the path, forwards or back, in steps that cannot pass through the room. */
  private meeting(path: Path, from: number, to: number): { time: number; gap: number; position: Vec3 } | null {
    const perMetre = (to < from ? -1 : 1) / length(path.velocity);
    for (let time = from; (to - time) * perMetre >= 0; ) {
      const { gap, touched } = this.roomAround(path.at(time), path.radius);
      if (gap < 0.002) return { time, gap, position: touched() };
      time += Math.max(gap, 0.004) * perMetre;
    }
    return null;
  }

  /** How far a ball's surface is from the room, up to the search's reach, and the middle of what is that near. */
  private roomAround(centre: Vec3, radius: number): { gap: number; touched(): Vec3 } {
    const { view, roomMm } = this;
    const { width, height, fx } = view.lens;
    const near: { point: Vec3; gap: number }[] = [];
    let least = SEARCH_M;
    const seen = view.imageOf(centre);
    const reach = seen ? Math.ceil((1300 * (radius + SEARCH_M) * fx) / seen.mm) : 0;
    const step = Math.max(1, Math.round(reach / 20));
    for (let down = -reach; seen && down <= reach; down += step) {
      for (let right = -reach; right <= reach; right += step) {
        const [column, row] = [seen.column + right, seen.row + down];
        if (column < 0 || column >= width || row < 0 || row >= height) continue;
        const mm = roomMm[row * width + column];
        if (Math.abs(mm - seen.mm) > 1000 * (radius + SEARCH_M)) continue;
        const point = view.pointAt(row * width + column, mm);
        const gap = length(subtract(point, centre)) - radius;
        if (gap < least + CONTACT_PATCH_M) near.push({ point, gap });
        if (gap < least) least = gap;
      }
    }
    const touched = (): Vec3 =>
      centroid(near.filter(({ gap }) => gap < least + CONTACT_PATCH_M).map(({ point }) => point));
    return { gap: least, touched };
  }

  /** Off the image, or well behind something, and not in somebody's hands. */
  private isOutOfSight(image: Uint16Array, centre: Vec3): boolean {
    const seen = this.view.imageOf(centre);
    return !seen || seen.pixel < 0 || (image[seen.pixel] > 0 && image[seen.pixel] < seen.mm - HIDDEN_BEHIND_MM);
  }

  /** Whether the sensor sees right through the place, so that the ball was caught or never flew there. */
  private showsNothingAt(image: Uint16Array, centre: Vec3, radius: number): boolean {
    const seen = this.view.imageOf(centre);
    return seen !== null && seen.pixel >= 0 && image[seen.pixel] > seen.mm + 1000 * radius;
  }
}

/** Something that lies still is no end of a path. */
function isPlausible({ velocity, sightings }: Path, all: Sighting[]): boolean {
  const liesStill = (end: Sighting): boolean =>
    all.some((other) => other !== end && distance(other.centre, end.centre) < STILL_M);
  return length(velocity) > SPEED.least && length(velocity) < SPEED.most && !sightings.some(liesStill);
}

const isSameSize = (a: { radius: number }, b: { radius: number }): boolean =>
  Math.max(a.radius, b.radius) < SAME_SIZE * Math.min(a.radius, b.radius);
