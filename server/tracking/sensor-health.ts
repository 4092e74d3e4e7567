import { isInImage, project } from '../../shared/geometry/lens.js';
import { invert, transform } from '../../shared/math/rigid.js';
import type { Observation, Sensing } from '../../shared/protocol/messages.js';
import type { Rig, RigSensor } from '../../shared/rig/rig.js';

const DISTURBED_SHARE = 0.1;
/** Interference comes and goes as two sensors' clocks slide past each other. */
const DISTURBANCE_MEMORY_SECONDS = 60;
const PROBE_RANGES_M = [1.5, 2.5, 3.5];
const PROBE_SLOPES = [-0.45, 0, 0.45];

type SensorReport = Sensing['sensors'][number];

/** How well each sensor sees, for installers. */
export class SensorHealth {
  private readonly sensors = new Map<string, Omit<SensorReport, 'name' | 'disturbed'> & { disturbedAt: number }>();

  add({ sensor, time, disturbedShare, deadAreas }: Observation, now: number): void {
    const known = this.sensors.get(sensor) ?? {
      delay: now - time,
      deadAreas: [],
      disturbedAt: Number.NEGATIVE_INFINITY,
    };
    this.sensors.set(sensor, {
      delay: known.delay + 0.05 * (now - time - known.delay),
      deadAreas: deadAreas ?? known.deadAreas,
      disturbedAt: disturbedShare > DISTURBED_SHARE ? now : known.disturbedAt,
    });
  }

  report(rig: Rig | null, now: number): Omit<Sensing, 'particles'> {
    const sensors = [...this.sensors].map(([name, { delay, deadAreas, disturbedAt }]) => {
      return { name, delay, deadAreas, disturbed: now - disturbedAt < DISTURBANCE_MEMORY_SECONDS };
    });
    const disturbed = (rig?.sensors ?? []).filter(({ name }) =>
      sensors.some((each) => each.name === name && each.disturbed),
    );
    const interference = disturbed.flatMap((second, i) =>
      disturbed
        .slice(0, i)
        .filter((first) => overlap(first, second))
        .map((first): [string, string] => [first.name, second.name]),
    );
    return { sensors, interference };
  }
}

function overlap(first: RigSensor, second: RigSensor): boolean {
  const secondFromWorld = invert(second.worldFromSensor);
  const { depthLens } = second.model;
  return PROBE_RANGES_M.some((z) =>
    PROBE_SLOPES.some((x) =>
      PROBE_SLOPES.some((y) => {
        const pixel = project(
          depthLens,
          transform(secondFromWorld, transform(first.worldFromSensor, [x * z, y * z, z])),
        );
        return pixel !== null && isInImage(depthLens, ...pixel);
      }),
    ),
  );
}
