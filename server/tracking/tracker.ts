import type { Hit, Player } from '../../shared/game/definition.js';
import { maxBy } from '../../shared/math/statistics.js';
import { centroid, distance, lerp, type Vec3 } from '../../shared/math/vec3.js';
import type { Observation } from '../../shared/protocol/messages.js';

const SAME_PLAYER_M = 0.6;
/** A sensor that sees only part of someone reports a head that is too low. */
const SAME_HEAD_HEIGHT_M = 0.12;
const FRESH_SECONDS = 0.15;
const LOST_SECONDS = 1;
const SMOOTHING_SECONDS = 0.05;
const SAME_HIT = { distance: 0.2, seconds: 0.25 };

interface Track extends Player {
  seenAt: number;
}

const apartOnFloor = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[2] - b[2]);

/** Merges what all sensors observe into players and hits. */
export class Tracker {
  private readonly latest = new Map<string, Observation>();
  private tracks: Track[] = [];
  private recentHits: (Hit & { time: number })[] = [];
  private nextId = 1;

  get players(): Player[] {
    return this.tracks.map(({ id, head }) => ({ id, head }));
  }

  /** Returns the observation's hits that no sensor has reported already. */
  add(observation: Observation): Hit[] {
    const { time } = observation;
    this.latest.set(observation.sensor, observation);
    this.follow(this.mergedHeads(time), time);

    this.recentHits = this.recentHits.filter((hit) => time - hit.time < 4 * SAME_HIT.seconds);
    return observation.hits.filter((hit) => {
      const isKnown = this.recentHits.some(
        (other) =>
          other.by === hit.by &&
          Math.abs(other.time - time) < SAME_HIT.seconds &&
          distance(other.position, hit.position) < SAME_HIT.distance,
      );
      if (!isKnown) this.recentHits.push({ ...hit, time });
      return !isKnown;
    });
  }

  private mergedHeads(time: number): Vec3[] {
    const fresh = [...this.latest.values()].filter((observation) => time - observation.time < FRESH_SECONDS);
    const groups: Vec3[][] = [];
    for (const head of fresh.flatMap(({ heads }) => heads).sort((a, b) => b[1] - a[1])) {
      const group = groups.find(([highest]) => apartOnFloor(highest, head) < SAME_PLAYER_M);
      if (!group) groups.push([head]);
      else if (group[0][1] - head[1] < SAME_HEAD_HEIGHT_M) group.push(head);
    }
    return groups.map(centroid);
  }

  private follow(heads: Vec3[], time: number): void {
    const unmatched = new Set(this.tracks.filter(({ seenAt }) => time - seenAt < LOST_SECONDS));
    this.tracks = [...unmatched];
    for (const head of heads) {
      const track = maxBy(unmatched, (each) => -apartOnFloor(each.head, head));
      if (!track || apartOnFloor(track.head, head) > SAME_PLAYER_M + (time - track.seenAt)) {
        this.tracks.push({ id: this.nextId++, head, seenAt: time });
        continue;
      }
      unmatched.delete(track);
      track.head = lerp(head, track.head, Math.exp(-Math.max(0, time - track.seenAt) / SMOOTHING_SECONDS));
      track.seenAt = Math.max(time, track.seenAt);
    }
  }
}
