import { clamp } from '../../shared/math/scalar.js';
import { addScaled, apartOnFloor, normalize, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { Sighting } from '../../shared/protocol/observation.js';
import { TrackedBody } from './tracked-body.js';

/** The Kalman filter's noises: a head's acceleration (m²/s³), and a whole or a cut-off sighting (m). */
const NOISE = { acceleration: 3, whole: 0.025, partial: 0.15, firstSpeed: 1 };
/** While another sensor has seen the whole head this lately, a cut-off view says nothing of where it is. */
const WHOLE_VIEW_LASTS_SECONDS = 0.15;
/** A player's stature follows the head quickly upwards, and slowly down through a crouch. */
const STATURE_RATE = { up: 0.1, down: 0.005 };
/** Furniture does not go on moving. */
const MOVED_M = 0.25;

/** One head under a constant-velocity Kalman filter, with its body. The three axes share a covariance. */
export class Track {
  id: number | null = null;
  sightings = 0;
  readonly firstSeenAt: number;
  velocity: Vec3 = [0, 0, 0];
  readonly body = new TrackedBody();
  aim: { direction: Vec3; time: number } | null = null;
  joints: { joints: Sighting['joints']; time: number } | null = null;
  /** The height of the head when standing, or null until a whole one has been seen. */
  stature: number | null = null;
  /** Also by a sighting that the filter passed over. */
  glimpsedAt: number;
  /** When and where it was last known to be a person, by a head or by moving. */
  alive: { time: number; place: Vec3 };
  private wholeAt = Number.NEGATIVE_INFINITY;
  private covariance = { position: NOISE.whole ** 2, mixed: 0, velocity: NOISE.firstSpeed ** 2 };

  constructor(
    public head: Vec3,
    public time: number,
  ) {
    this.firstSeenAt = this.glimpsedAt = time;
    this.alive = { time, place: head };
  }

  headAt(time: number, horizon: number): Vec3 {
    return addScaled(this.head, this.velocity, clamp(time - this.time, -horizon, horizon));
  }

  update(sensor: string, sighting: Sighting, time: number): void {
    const { head, isWhole, isDoubtful, hand, joints } = sighting;
    this.glimpsedAt = Math.max(this.glimpsedAt, time);
    this.sightings++;
    this.body.add(sensor, sighting, time);
    if (!isDoubtful || apartOnFloor(head, this.alive.place) > MOVED_M) this.alive = { time, place: head };
    if (!isWhole && time - this.wholeAt < WHOLE_VIEW_LASTS_SECONDS) return;
    this.filter(sighting, time);
    if (!isWhole) return;
    this.wholeAt = this.time;
    this.stature ??= head[1];
    this.stature += (head[1] - this.stature) * STATURE_RATE[head[1] > this.stature ? 'up' : 'down'];
    if (hand) this.aim = { direction: normalize(subtract(hand, addScaled(head, [0, -1, 0], 0.2))), time };
    if (joints) this.joints = { joints, time };
  }

  private filter({ head, isWhole, isDoubtful, position: stands }: Sighting, time: number): void {
    const dt = Math.max(0, time - this.time);
    const q = NOISE.acceleration;
    const old = this.covariance;
    const position = old.position + dt * (2 * old.mixed + dt * old.velocity) + (q * dt ** 3) / 3;
    const mixed = old.mixed + dt * old.velocity + (q * dt ** 2) / 2;
    const total = position + (isWhole ? NOISE.whole : NOISE.partial) ** 2;
    // A sighting from a slower sensor is compared with where the head was then.
    const miss = subtract(isDoubtful && stands ? stands : head, addScaled(this.head, this.velocity, time - this.time));
    if (!isWhole) {
      this.velocity[1] = 0;
      miss[1] = isDoubtful ? 0 : Math.max(0, head[1] - this.head[1]);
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
  }
}
