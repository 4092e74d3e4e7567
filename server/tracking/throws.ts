import type { Hit } from '../../shared/game/definition.js';
import { positionAt } from '../../shared/geometry/flight.js';
import { distance, length, type Vec3 } from '../../shared/math/vec3.js';
import type { BallImpact } from '../../shared/protocol/observation.js';
import { LATEST_REPORT_SECONDS } from './touches.js';

/** Slower than this, a ball was dropped or is bouncing to rest. */
const LEAST_SPEED = 3.5;
/** A path is traced back without drag, so it strays more the further back it goes. */
const CAME_FROM = { metres: 0.3, metresPerSecond: 0.9, longestSeconds: 1.3, clockSeconds: 0.05 };
const LONGEST_FLIGHT_SECONDS = 1.2;
const TRACE_STEPS = 40;

/** Gives each throw once: not again for a second sensor, and not for its rebounds. */
export class Throws {
  private recent: { position: Vec3; time: number }[] = [];

  constructor(private readonly nearestTo: (points: Vec3[]) => number | null) {}

  add(impacts: BallImpact[], frameTime: number): Hit<'ball'>[] {
    if (impacts.length > 0) this.recent = this.recent.filter(({ time }) => frameTime - time < LATEST_REPORT_SECONDS);
    return impacts.flatMap((impact): Hit<'ball'>[] => {
      const { position, velocity, ago } = impact;
      const time = frameTime - ago;
      const isKnown = this.recent.some((earlier) => {
        const since = time - earlier.time;
        const from = Math.abs(since) < CAME_FROM.clockSeconds ? position : positionAt(impact, -since);
        const reach = CAME_FROM.metres + CAME_FROM.metresPerSecond * Math.abs(since);
        return (
          since > -CAME_FROM.clockSeconds &&
          since < CAME_FROM.longestSeconds &&
          distance(from, earlier.position) < reach
        );
      });
      this.recent.push({ position, time });
      if (isKnown || length(velocity) < LEAST_SPEED) return [];
      const path = Array.from({ length: TRACE_STEPS }, (_, step) =>
        positionAt(impact, (-LONGEST_FLIGHT_SECONDS * step) / TRACE_STEPS),
      );
      return [{ by: 'ball', position, speed: length(velocity), player: this.nearestTo(path) }];
    });
  }
}
