import type { Hit } from '../../shared/game/definition.js';
import { GRAVITY, positionAt } from '../../shared/geometry/flight.js';
import { apartOnFloor, distance, length, type Vec3 } from '../../shared/math/vec3.js';
import type { BallImpact } from '../../shared/protocol/observation.js';
import type { PlayerTracks } from './player-tracks.js';
import { LATEST_REPORT_SECONDS } from './touches.js';

/** Slower than this, a ball was dropped or is bouncing to rest. */
const LEAST_SPEED = { towards: 3.5, away: 2.5 };
const KICKED_WITHIN_M = 0.9;
/** A path is traced back without drag, so it strays more the further back it goes. */
const CAME_FROM = { metres: 0.3, metresPerSecond: 0.9, longestSeconds: 1.3, clockSeconds: 0.05 };
/** A ball that strikes a corner is seen too briefly between its bounces to be traced. */
const CORNER_SECONDS = 0.2;
/** A ball leaves a surface with at least half of its speed. */
const LEAST_BOUNCE = 0.5;
const LONGEST_FLIGHT_SECONDS = 1.2;
const TRACE_STEPS = 40;

interface Impact extends BallImpact {
  time: number;
}

/** Gives each throw once: not again for a second sensor, and not for its rebounds. */
export class Throws {
  private recent: Impact[] = [];

  constructor(private readonly players: Pick<PlayerTracks, 'holderOf' | 'playersAt'>) {}

  add(impacts: BallImpact[], frameTime: number): Hit<'ball'>[] {
    if (impacts.length > 0) this.recent = this.recent.filter(({ time }) => frameTime - time < LATEST_REPORT_SECONDS);
    return impacts.flatMap((seen): Hit<'ball'>[] => {
      const impact = { ...seen, time: frameTime - seen.ago };
      const { position, velocity, isRebound } = impact;
      if (isRebound && this.isKick(impact)) return [];
      const player = isRebound ? null : this.players.holderOf(wayTo(impact));
      const isKnown = this.recent.some((earlier) => follows(impact, earlier, player !== null));
      this.recent.push(impact);
      const speed = length(velocity);
      return isKnown || speed < LEAST_SPEED[isRebound ? 'away' : 'towards']
        ? []
        : [{ by: 'ball', position, speed, player }];
    });
  }

  private isKick({ position: from, time }: Impact): boolean {
    return this.players.playersAt(time).some(({ position }) => apartOnFloor(position, from) < KICKED_WITHIN_M);
  }
}

function wayTo(impact: Impact): Vec3[] {
  return Array.from({ length: TRACE_STEPS }, (_, step) =>
    positionAt(impact, (-LONGEST_FLIGHT_SECONDS * step) / TRACE_STEPS),
  );
}

/** The speed that a ball came with, as it would be at the floor. */
function fallSpeedOf({ position, velocity, isRebound }: Impact): number {
  return Math.sqrt(
    (length(velocity) / (isRebound ? LEAST_BOUNCE : 1)) ** 2 - 2 * GRAVITY[1] * Math.max(0, position[1]),
  );
}

/** Whether an impact is an earlier one as another sensor saw it, or a later bounce of the same ball. */
function follows(impact: Impact, earlier: Impact, hasThrower: boolean): boolean {
  const since = impact.time - earlier.time;
  if (since < -CAME_FROM.clockSeconds || since > CAME_FROM.longestSeconds) return false;
  const apart = distance(impact.position, earlier.position);
  if (apart > CAME_FROM.metres + fallSpeedOf(earlier) * Math.abs(since)) return false;
  if (since < CAME_FROM.clockSeconds || impact.isRebound) return true;
  const strayed = distance(positionAt(impact, -since), earlier.position);
  if (strayed < CAME_FROM.metres + CAME_FROM.metresPerSecond * since) return true;
  // It may have bounced out of sight in between, which leaves it slower.
  return fallSpeedOf(impact) < fallSpeedOf(earlier) && (since < CORNER_SECONDS || !hasThrower);
}
