import type { Hit, Touch } from '../../shared/game/definition.js';
import { distance, type Vec3 } from '../../shared/math/vec3.js';
import type { Observation } from '../../shared/protocol/messages.js';
import type { Contact } from '../../shared/protocol/observation.js';
import type { Surface } from '../../shared/room/room.js';
import { PlayerTracks } from './player-tracks.js';
import { Throws } from './throws.js';
import { LATEST_REPORT_SECONDS, Touches } from './touches.js';
import { UnseenFlights } from './unseen-flights.js';

/** One flash lasts up to this long, and two sensors may first catch it at either end. */
const SAME_SHOT = { metres: 0.2, seconds: 0.2 };
/** What a sensor that has gone quiet saw down is lifted. */
const SILENT_SECONDS = 1.5;

export interface TrackedEvents {
  touches: Touch[];
  shots: Hit[];
  balls: Hit<'ball'>[];
}

/** Merges what all sensors observe into players, touches, shots and balls. */
export class Tracker {
  readonly players = new PlayerTracks();
  readonly touches = new Touches();
  private readonly throws = new Throws(this.players);
  private readonly unseen = new UnseenFlights();
  private readonly lastFrames = new Map<string, number>();
  private recentShots: { position: Vec3; time: number; sensors: Set<string> }[] = [];

  /** Returns the events that no sensor has reported already. */
  add(
    { sensor, time, people, contacts, shots, balls = [], flights = [] }: Omit<Observation, 'type'>,
    surfaces: readonly Surface[] = [],
  ): TrackedEvents {
    const ids = this.players.add(
      sensor,
      people,
      time,
      time - (this.lastFrames.get(sensor) ?? Number.NEGATIVE_INFINITY),
    );
    this.lastFrames.set(sensor, time);
    this.recentShots = this.recentShots.filter((shot) => time - shot.time < LATEST_REPORT_SECONDS);
    for (const flight of flights) this.unseen.add(flight, time, surfaces, this.players.playersAt(time));
    const ownerOf = ({ by, position, person = -1 }: Contact): number | null =>
      (by === 'stomp' ? this.players.stomper(position) : null) ?? ids[person] ?? this.players.owner(position);
    return {
      touches: this.touches.add(sensor, contacts, time, ownerOf),
      balls: this.throws.add([...balls, ...this.unseen.take(time)], time),
      shots: shots
        .filter((position) => this.isNewShot(sensor, position, time))
        .map((position) => ({ by: 'shot', position, player: this.players.shooter(position, time) })),
    };
  }

  /** Lets go of what silent sensors last saw. Returns the touches that this lifts. */
  expire(now: number): Touch[] {
    const silent = [...this.lastFrames].filter(([, time]) => now - time > SILENT_SECONDS).map(([sensor]) => sensor);
    for (const sensor of silent) this.lastFrames.delete(sensor);
    if (this.lastFrames.size === 0) this.players.add('', [], now, 0);
    return silent.flatMap((sensor) => this.touches.abandon(sensor, now));
  }

  private isNewShot(sensor: string, position: Vec3, time: number): boolean {
    const same = this.recentShots.find(
      (shot) =>
        !shot.sensors.has(sensor) &&
        Math.abs(shot.time - time) < SAME_SHOT.seconds &&
        distance(shot.position, position) < SAME_SHOT.metres,
    );
    if (same) same.sensors.add(sensor);
    else this.recentShots.push({ position, time, sensors: new Set([sensor]) });
    return !same;
  }
}
