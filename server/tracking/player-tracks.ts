import type { PlayerBody } from '../../shared/game/definition.js';
import { maxBy } from '../../shared/math/statistics.js';
import { apartOnFloor, distance, dot, normalize, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { TrackedPlayer } from '../../shared/protocol/messages.js';
import type { Sighting } from '../../shared/protocol/observation.js';
import { Track } from './track.js';
import { SAME_FOOT_M } from './tracked-body.js';

const GATE = { metres: 0.45, metresPerSecond: 1.3, atMost: 1.3 };
/** Heads bob less than they travel, and children and adults differ, so height counts for more. */
const HEIGHT_WEIGHT = 1.5;
/** Two heads cannot be this near, so the second is part of the first one's body. */
const SAME_BODY_M = { whole: 0.3, partial: 0.7 };
/** A player who is out of sight is first no longer reported, then no longer followed, and at last forgotten. */
const UNSEEN_SECONDS = { reported: 0.3, followed: 1, remembered: 12 };
/** Someone who turns up is a player who was lost, if about as tall and no further away than they could have run. */
const COMES_BACK = { statureM: 0.14, metres: 0.7, metresPerSecond: 2.5, anyHeightWithinM: 0.8 };
/** What may be furniture carries a player on for this long, unless it moves. */
const LONGEST_DOUBT_SECONDS = 4;
/** A sighting is believed at once when frames are this far apart; otherwise it needs a second one. */
const SLOW_FRAME_SECONDS = 0.15;
/** Next to a player, an elbow or a ball in their hand can pass for a head for a few frames, to several sensors at once. */
const BESIDE = { metres: 1, higherM: 0.15, sightings: 6, seconds: 0.19 };
const LONGEST_PREDICTION_SECONDS = 0.2;
const LONGEST_COAST_SECONDS = 0.6;
const BODY_REACH_M = 1.4;
const HAND_FROM_HEAD_M = 0.75;
const AIM_SECONDS = 0.4;

/** Follows players through the sightings of all sensors, which come at any rate and slightly out of order. */
export class PlayerTracks {
  private tracks: Track[] = [];
  private latest = Number.NEGATIVE_INFINITY;
  private nextId = 1;

  /** `frameSeconds` is the time since this sensor's last frame. Returns the id of each sighting's player, if it has one. */
  add(sensor: string, sightings: Sighting[], time: number, frameSeconds: number): (number | null)[] {
    this.latest = Math.max(this.latest, time);
    this.tracks = this.tracks.filter(
      (track) => time - track.time < (track.id ? UNSEEN_SECONDS.remembered : 2 * SLOW_FRAME_SECONDS),
    );
    const owners = new Map(this.pair(sightings, time));
    for (const [sighting, track] of owners) track.update(sensor, sighting, time);
    const isSlow = frameSeconds > SLOW_FRAME_SECONDS;
    const confirmed = [...owners.values()];
    for (const sighting of sightings) {
      if (owners.has(sighting) || sighting.isDoubtful || this.isPartOfSomeone(sighting, time)) continue;
      const track = new Track(sighting.head, time);
      track.update(sensor, sighting, time);
      this.tracks.push(track);
      owners.set(sighting, track);
      if (isSlow) confirmed.push(track);
    }
    for (const track of confirmed)
      if (track.id === null && (isSlow || this.isPlain(track, time))) this.name(track, time);
    // Two tracks that have converged on one head are one player, who keeps the older id.
    this.tracks = this.tracks.filter(
      (track, i) =>
        !this.isSeen(track, time) ||
        !this.tracks
          .slice(0, i)
          .some((older) => older.id && this.isSeen(older, time) && distance(older.head, track.head) < 0.15),
    );
    return sightings.map((sighting) => owners.get(sighting)?.id ?? null);
  }

  /** Heads are carried forward to `time`, which makes up for the delay since the sensors saw them. */
  playersAt(time: number, unseenSeconds = UNSEEN_SECONDS.reported): PlayerBody[] {
    return this.present(Math.min(unseenSeconds, UNSEEN_SECONDS.reported)).map((track) => {
      const { id, velocity, body } = track;
      const head = track.headAt(time, LONGEST_PREDICTION_SECONDS);
      return { id: id as number, head, velocity, position: body.positionUnder(head), feet: body.feet() };
    });
  }

  /** What only pages need of a player. */
  looksOf(id: number): Pick<TrackedPlayer, 'joints' | 'outline'> {
    const track = this.tracks.find((each) => each.id === id);
    const outline = track?.body.outline();
    const isCurrent = track?.joints && this.latest - track.joints.time < UNSEEN_SECONDS.reported;
    return { ...(isCurrent && { joints: track.joints?.joints }), ...(outline && { outline }) };
  }

  /** Whose hand or foot is most likely at a point. */
  owner(point: Vec3): number | null {
    const nearest = maxBy(this.present(UNSEEN_SECONDS.followed), ({ head }) => -apartOnFloor(head, point));
    return nearest && apartOnFloor(nearest.head, point) < BODY_REACH_M ? nearest.id : null;
  }

  /** Whose foot is at a point. In a crowd, all sensors together tell this better than the one that saw it land. */
  stomper(point: Vec3): number | null {
    const feet = this.playersAt(this.latest).flatMap(({ id, position, feet }) =>
      feet
        .filter((foot) => apartOnFloor(foot.position, point) < SAME_FOOT_M)
        .map((foot) => ({ id, gap: apartOnFloor(foot.position, point) + apartOnFloor(position, point) / 3 })),
    );
    return maxBy(feet, ({ gap }) => -gap)?.id ?? null;
  }

  /** Whose arm points most nearly at a point; the nearest player when no arm is seen. */
  shooter(point: Vec3, time: number): number | null {
    const likelihood = ({ head, aim }: Track): number =>
      aim && time - aim.time < AIM_SECONDS
        ? dot(aim.direction, normalize(subtract(point, head)))
        : 0.5 - 0.01 * distance(head, point);
    return maxBy(this.present(UNSEEN_SECONDS.followed), likelihood)?.id ?? null;
  }

  /** Who could have held something at one of these points. */
  holderOf(points: Vec3[]): number | null {
    const gap = ({ head }: Track): number => Math.min(...points.map((point) => distance(point, head)));
    const nearest = maxBy(this.present(UNSEEN_SECONDS.followed), (track) => -gap(track));
    return nearest && gap(nearest) < HAND_FROM_HEAD_M ? nearest.id : null;
  }

  private present(unseenSeconds: number): Track[] {
    return this.tracks.filter(({ id, glimpsedAt }) => id !== null && this.latest - glimpsedAt < unseenSeconds);
  }

  private isSeen(track: Track, time: number): boolean {
    return time - track.time < UNSEEN_SECONDS.reported;
  }

  private isPlain({ head, sightings, firstSeenAt }: Track, time: number): boolean {
    const isBeside = (other: Track): boolean =>
      other.id !== null &&
      this.isSeen(other, time) &&
      other.head[1] > head[1] - BESIDE.higherM &&
      apartOnFloor(other.head, head) < BESIDE.metres;
    const hasLasted = sightings >= BESIDE.sightings && time - firstSeenAt > BESIDE.seconds;
    return hasLasted || !this.tracks.some(isBeside);
  }

  /** Gives a new track the id of the lost player whom it is most like, or else a new one. */
  private name(track: Track, time: number): void {
    const unlikeness = (lost: Track): number => {
      const apart = apartOnFloor(lost.head, track.head);
      const reach = COMES_BACK.metres + COMES_BACK.metresPerSecond * (time - lost.time);
      const taller = lost.stature && track.stature ? Math.abs(lost.stature - track.stature) / COMES_BACK.statureM : 0.7;
      const isLike = apart < reach && (taller < 1 || apart < COMES_BACK.anyHeightWithinM);
      return isLike ? taller + apart / reach : Number.POSITIVE_INFINITY;
    };
    const missing = this.tracks.filter((each) => each.id && time - each.glimpsedAt > UNSEEN_SECONDS.reported / 3);
    const lost = maxBy(
      missing.filter((each) => Number.isFinite(unlikeness(each))),
      (each) => -unlikeness(each),
    );
    track.id = lost?.id ?? this.nextId++;
    // It takes the lost one's place in the order of age.
    if (lost) this.tracks = this.tracks.flatMap((each) => (each === track ? [] : each === lost ? track : each));
  }

  private isPartOfSomeone({ head, isWhole }: Sighting, time: number): boolean {
    return this.tracks.some((track) => {
      // One sensor tells bodies apart better than this can, so it applies to what another sensor has seen.
      const reach = !isWhole && track.time !== time ? SAME_BODY_M.partial : SAME_BODY_M.whole;
      return this.isSeen(track, time) && apartOnFloor(track.head, head) < reach;
    });
  }

  /** The cheapest pairs first, then any swap that lowers the total, which is what keeps ids apart as players cross. */
  private pair(sightings: Sighting[], time: number): [Sighting, Track][] {
    const cost = ({ head, isWhole, isDoubtful, position }: Sighting, track: Track): number => {
      const unseen = Math.abs(time - track.time);
      const mayBeFurniture = isDoubtful && (!track.id || time - track.alive.time > LONGEST_DOUBT_SECONDS);
      if (unseen > UNSEEN_SECONDS.followed || mayBeFurniture) return Number.POSITIVE_INFINITY;
      const expected = track.headAt(time, LONGEST_COAST_SECONDS);
      const higher = isWhole ? head[1] - expected[1] : Math.max(0, head[1] - expected[1] - 0.15);
      const along = apartOnFloor(expected, (isDoubtful && position) || head);
      const gate = Math.min(GATE.atMost, GATE.metres + GATE.metresPerSecond * unseen);
      if (Math.hypot(along, higher) > gate) return Number.POSITIVE_INFINITY;
      return along ** 2 + (HEIGHT_WEIGHT * higher) ** 2 + 0.1 * unseen + (track.id ? 0 : 0.05) + (isWhole ? 0 : 0.1);
    };
    const options = this.tracks
      .flatMap((track) => sightings.map((sighting) => ({ track, sighting, cost: cost(sighting, track) })))
      .filter((option) => Number.isFinite(option.cost))
      .sort((a, b) => a.cost - b.cost);
    const pairs: [Sighting, Track][] = [];
    for (const { track, sighting } of options)
      if (pairs.every((pair) => pair[0] !== sighting && pair[1] !== track)) pairs.push([sighting, track]);
    for (const a of pairs) {
      for (const b of pairs)
        if (cost(a[0], b[1]) + cost(b[0], a[1]) < cost(...a) + cost(...b)) [a[1], b[1]] = [b[1], a[1]];
    }
    return pairs;
  }
}
