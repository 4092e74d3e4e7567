import type { Player } from '../../shared/game/definition.js';
import { clamp } from '../../shared/math/scalar.js';
import { maxBy } from '../../shared/math/statistics.js';
import { addScaled, apartOnFloor, distance, dot, normalize, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { Sighting } from '../../shared/protocol/observation.js';

/** The Kalman filter's noises: a head's acceleration (m²/s³), and a whole or a cut-off sighting (m). */
const NOISE = { acceleration: 3, whole: 0.025, partial: 0.15, firstSpeed: 1 };
const GATE = { metres: 0.45, metresPerSecond: 1.3, atMost: 1.3 };
/** Two heads cannot be this near, so the second is part of the first one's body. */
const SAME_BODY_M = { whole: 0.3, lower: 0.7, lowerBy: 0.25 };
/** A player who is out of sight is no longer reported, but gets the same id on coming back soon. */
const UNSEEN_SECONDS = { reported: 0.3, remembered: 2.5 };
/** A sighting is believed at once when frames are this far apart; otherwise it needs a second one. */
const SLOW_FRAME_SECONDS = 0.15;
const LONGEST_PREDICTION_SECONDS = 0.2;
const LONGEST_COAST_SECONDS = 0.6;
/** Someone whose head is off the image becomes a player only if this much of them shows. */
const MIN_PARTIAL_HEIGHT_M = 1.35;
const BODY_REACH_M = 1.4;
const AIM_SECONDS = 0.4;

/** One head under a constant-velocity Kalman filter. The three axes share a covariance. */
class Track {
  id: number | null = null;
  velocity: Vec3 = [0, 0, 0];
  aim: { direction: Vec3; time: number } | null = null;
  joints: { joints: Sighting['joints']; time: number } | null = null;
  wholeAt = Number.NEGATIVE_INFINITY;
  /** Also by a sighting that the filter passed over. */
  glimpsedAt: number;
  private covariance = { position: NOISE.whole ** 2, mixed: 0, velocity: NOISE.firstSpeed ** 2 };

  constructor(
    public head: Vec3,
    public time: number,
  ) {
    this.glimpsedAt = time;
  }

  headAt(time: number, horizon: number): Vec3 {
    return addScaled(this.head, this.velocity, clamp(time - this.time, -horizon, horizon));
  }

  update({ head, isWhole, hand, joints }: Sighting, time: number): void {
    this.glimpsedAt = Math.max(this.glimpsedAt, time);
    // While another sensor sees the whole head, a cut-off view adds nothing.
    if (!isWhole && time - this.wholeAt < UNSEEN_SECONDS.reported / 2) return;
    const dt = Math.max(0, time - this.time);
    const q = NOISE.acceleration;
    const old = this.covariance;
    const position = old.position + dt * (2 * old.mixed + dt * old.velocity) + (q * dt ** 3) / 3;
    const mixed = old.mixed + dt * old.velocity + (q * dt ** 2) / 2;
    const total = position + (isWhole ? NOISE.whole : NOISE.partial) ** 2;
    // A sighting from a slower sensor is compared with where the head was then.
    const miss = subtract(head, addScaled(this.head, this.velocity, time - this.time));
    if (!isWhole) {
      this.velocity[1] = 0;
      miss[1] = Math.max(0, head[1] - this.head[1]);
    }
    this.head = addScaled(addScaled(this.head, this.velocity, dt), miss, position / total);
    this.velocity = addScaled(this.velocity, miss, mixed / total);
    const kept = 1 - position / total;
    this.covariance = {
      position: position * kept,
      mixed: mixed * kept,
      velocity: old.velocity + q * dt - mixed ** 2 / total,
    };
    this.time += dt;
    if (isWhole) this.wholeAt = this.time;
    if (hand) this.aim = { direction: normalize(subtract(hand, addScaled(head, [0, -1, 0], 0.2))), time };
    if (joints) this.joints = { joints, time };
  }
}

/** Follows players through the sightings of all sensors, which come at any rate and slightly out of order. */
export class PlayerTracks {
  private tracks: Track[] = [];
  private latest = Number.NEGATIVE_INFINITY;
  private nextId = 1;

  /** `frameSeconds` is the time since this sensor's last frame. */
  add(sightings: Sighting[], time: number, frameSeconds: number): void {
    this.latest = Math.max(this.latest, time);
    this.tracks = this.tracks.filter(
      (track) => time - track.time < (track.id ? UNSEEN_SECONDS.remembered : 2 * SLOW_FRAME_SECONDS),
    );
    const unmatched = new Set(sightings);
    for (const [track, sighting] of this.pair(sightings, time)) {
      unmatched.delete(sighting);
      track.update(sighting, time);
      track.id ??= this.nextId++;
    }
    for (const sighting of unmatched) {
      const { head, isWhole } = sighting;
      if ((!isWhole && head[1] < MIN_PARTIAL_HEIGHT_M) || this.isPartOfSomeone(sighting, time)) continue;
      const track = new Track(head, time);
      if (frameSeconds > SLOW_FRAME_SECONDS) track.id = this.nextId++;
      this.tracks.push(track);
    }
    // Two tracks that have converged on one head are one player, who keeps the older id.
    this.tracks = this.tracks.filter(
      (track, i) =>
        !this.tracks
          .slice(0, i)
          .some((older) => older.id && this.isSeen(older, time) && distance(older.head, track.head) < 0.15),
    );
  }

  /** Heads are carried forward to `time`, which makes up for the delay since the sensors saw them. */
  playersAt(time: number, unseenSeconds = UNSEEN_SECONDS.reported): Player[] {
    const present = this.known().filter(
      (track) => this.latest - track.glimpsedAt < Math.min(unseenSeconds, UNSEEN_SECONDS.reported),
    );
    return present.map((track) => ({
      id: track.id as number,
      head: track.headAt(time, LONGEST_PREDICTION_SECONDS),
      velocity: track.velocity,
    }));
  }

  jointsOf(id: number): Sighting['joints'] {
    const sensed = this.tracks.find((track) => track.id === id)?.joints;
    return sensed && this.latest - sensed.time < UNSEEN_SECONDS.reported ? sensed.joints : undefined;
  }

  /** Whose hand or foot is at a point. */
  owner(point: Vec3): number | null {
    const nearest = maxBy(this.known(), ({ head }) => -apartOnFloor(head, point));
    return nearest && apartOnFloor(nearest.head, point) < BODY_REACH_M ? nearest.id : null;
  }

  /** Whose arm points most nearly at a point; the nearest player when no arm is seen. */
  shooter(point: Vec3, time: number): number | null {
    const likelihood = ({ head, aim }: Track): number =>
      aim && time - aim.time < AIM_SECONDS
        ? dot(aim.direction, normalize(subtract(point, head)))
        : 0.5 - 0.01 * distance(head, point);
    return maxBy(this.known(), likelihood)?.id ?? null;
  }

  private known(): Track[] {
    return this.tracks.filter(({ id }) => id !== null);
  }

  private isSeen(track: Track, time: number): boolean {
    return time - track.time < UNSEEN_SECONDS.reported;
  }

  private isPartOfSomeone({ head, isWhole }: Sighting, time: number): boolean {
    return this.tracks.some((track) => {
      const isLower = !isWhole || head[1] < track.head[1] - SAME_BODY_M.lowerBy;
      // One sensor tells bodies apart better than this can, so it applies to what another sensor has seen.
      const reach = isLower && track.time !== time ? SAME_BODY_M.lower : SAME_BODY_M.whole;
      return this.isSeen(track, time) && apartOnFloor(track.head, head) < reach;
    });
  }

  /** The cheapest pairs first, then any swap that lowers the total, which is what keeps ids apart as players cross. */
  private pair(sightings: Sighting[], time: number): [Track, Sighting][] {
    const cost = (track: Track, { head, isWhole }: Sighting): number => {
      const expected = track.headAt(time, LONGEST_COAST_SECONDS);
      const apart = Math.hypot(apartOnFloor(expected, head), isWhole ? expected[1] - head[1] : 0);
      const unseen = Math.abs(time - track.time);
      const gate = Math.min(GATE.atMost, GATE.metres + GATE.metresPerSecond * unseen);
      return apart < gate
        ? apart ** 2 + 0.1 * unseen + (track.id ? 0 : 0.05) + (isWhole ? 0 : 0.1)
        : Number.POSITIVE_INFINITY;
    };
    const options = this.tracks
      .flatMap((track) => sightings.map((sighting) => ({ track, sighting, cost: cost(track, sighting) })))
      .filter((option) => Number.isFinite(option.cost))
      .sort((a, b) => a.cost - b.cost);
    const pairs: [Track, Sighting][] = [];
    for (const { track, sighting } of options)
      if (pairs.every((pair) => pair[0] !== track && pair[1] !== sighting)) pairs.push([track, sighting]);
    for (const a of pairs) {
      for (const b of pairs)
        if (cost(a[0], b[1]) + cost(b[0], a[1]) < cost(...a) + cost(...b)) [a[1], b[1]] = [b[1], a[1]];
    }
    return pairs;
  }
}
