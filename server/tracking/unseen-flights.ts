import type { PlayerBody } from '../../shared/game/definition.js';
import { GRAVITY, positionAt } from '../../shared/geometry/flight.js';
import { heightAbove } from '../../shared/geometry/plane.js';
import { clearance } from '../../shared/geometry/polygon.js';
import { addScaled, apartOnFloor, type Vec3 } from '../../shared/math/vec3.js';
import type { BallFlight, BallImpact } from '../../shared/protocol/observation.js';
import { type Surface, worldToSurface } from '../../shared/room/room.js';

/** Beyond this, drag and spin take a ball more than a few centimetres off its path. */
const LONGEST_SECONDS = 0.3;
const STEP_SECONDS = 0.01;
/** A sensor that saw the impact itself has said so by then. */
const WAIT_SECONDS = 0.05;
const BODY_RADIUS_M = 0.3;
/** A scanned outline is ragged by this much. */
const OUTLINE_SLACK_M = 0.05;

/** Follows balls that have left one sensor's view to the room's surfaces, which other sensors have measured. */
export class UnseenFlights {
  private due: (Omit<BallImpact, 'ago'> & { time: number })[] = [];

  add(flight: BallFlight, frameTime: number, surfaces: readonly Surface[], players: PlayerBody[]): void {
    const isInBody = (centre: Vec3): boolean =>
      players.some(({ head }) => centre[1] < head[1] + flight.radius && apartOnFloor(head, centre) < BODY_RADIUS_M);
    for (let seconds = 0; seconds < LONGEST_SECONDS; seconds += STEP_SECONDS) {
      const [from, to] = [positionAt(flight, seconds), positionAt(flight, seconds + STEP_SECONDS)];
      if (isInBody(to)) return;
      for (const surface of surfaces) {
        const [before, after] = [heightAbove(surface, from) - flight.radius, heightAbove(surface, to) - flight.radius];
        if (before <= 0 || after > 0) continue;
        const at = seconds + (STEP_SECONDS * before) / (before - after);
        const position = addScaled(positionAt(flight, at), surface.normal, -flight.radius);
        if (clearance(surface.outline, worldToSurface(surface, position)) < -OUTLINE_SLACK_M) continue;
        this.due.push({
          position,
          velocity: addScaled(flight.velocity, GRAVITY, at),
          time: frameTime - flight.ago + at,
        });
        return;
      }
    }
  }

  /** The impacts that have happened by now. */
  take(now: number): BallImpact[] {
    const isOver = ({ time }: { time: number }): boolean => now > time + WAIT_SECONDS;
    const over = this.due.filter(isOver);
    this.due = this.due.filter((each) => !isOver(each));
    return over.map(({ time, ...impact }) => ({ ...impact, ago: now - time })).filter(({ ago }) => ago < 1);
  }
}
