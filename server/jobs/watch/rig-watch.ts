import { detectBump, expectedDepth } from '../../../calibration/quality/detect-bump.js';
import { problem } from '../../../calibration/quality/problems.js';
import type { IcpTarget } from '../../../calibration/registration/icp.js';
import type { Clock } from '../../../shared/devices/clock.js';
import { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import type { Lens } from '../../../shared/geometry/lens.js';
import { degrees } from '../../../shared/math/scalar.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { Problem } from '../../../shared/rig/report.js';
import { correctDepth, type Rig, type RigSensor } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import type { UnitLink } from '../../units/unit-link.js';
import { FurnitureWatch } from './furniture-watch.js';

/** A glance takes every so many depth pixels, which keeps it small and the comparison quick. */
export const GLANCE_STRIDE = 4;
/** One odd glance may be a hand in front of the lens. */
const GLANCES_TO_CONFIRM = 2;

export function glanceLens(lens: Lens): Lens {
  const [width, height] = [lens.width, lens.height].map((side) => Math.ceil(side / GLANCE_STRIDE));
  const [fx, fy, cx, cy] = [lens.fx, lens.fy, lens.cx, lens.cy].map((value) => value / GLANCE_STRIDE);
  return { ...lens, width, height, fx, fy, cx, cy };
}

/** Notices when one rig no longer fits its room: a unit was bumped, furniture moved, or a display changed its size. */
export class RigWatch {
  private readonly found = new Map<string, Problem>();
  private readonly expected = new Map<string, { target: IcpTarget; furniture: FurnitureWatch }>();
  /** Sensors that see furniture out of place. */
  private readonly witnesses = new Set<string>();
  /** Sensors that have seen the room where the model has it. */
  private readonly matched = new Set<string>();
  private readonly suspicions = new Map<string, number>();

  constructor(
    readonly rig: Rig,
    readonly room: Pick<Room, 'mesh' | 'isUnscanned'>,
    private readonly clock: Pick<Clock, 'now'>,
    private readonly heads: () => Vec3[],
  ) {}

  get alerts(): Problem[] {
    const found = [...this.found.values()];
    const strangers = found.filter(({ code }) => code === 'room-mismatch');
    if (strangers.length > 0)
      return [
        ...found.filter((alert) => !strangers.includes(alert)),
        { ...strangers[0], devices: strangers.flatMap(({ devices }) => devices) },
      ];
    // To a sensor that has moved, everything has. Calibrating it also scans.
    if (this.witnesses.size === 0 || found.some(({ code }) => code === 'unit-bumped')) return found;
    const sensors = [...this.witnesses];
    const message = `Furniture has moved in the view of ${sensors.join(' and ')}, so games no longer fit the room.`;
    return [...found, problem('furniture-moved', 'warn', sensors, message)];
  }

  /** A unit that does not answer is not a sign of any. */
  async check(link: UnitLink): Promise<void> {
    const sensors = this.rig.sensors.filter(({ unit }) => unit === link.name);
    await Promise.allSettled([this.checkDisplays(link), ...sensors.map((sensor) => this.checkSensor(link, sensor))]);
  }

  /** Whether a sensor's scan, in metres as it read them, shows a person or a thing that the room model has not. */
  showsArrival(name: string, scan: Float32Array): boolean {
    const sensor = this.rig.sensors.find((each) => each.name === name);
    if (!sensor || this.room.isUnscanned) return false;
    const { depthLens } = sensor.model;
    const { width, height } = glanceLens(depthLens);
    const glance = Float32Array.from(
      { length: width * height },
      (_, i) => scan[GLANCE_STRIDE * (Math.floor(i / width) * depthLens.width + (i % width))],
    );
    const [{ target, furniture }, depth] = [this.expectedBy(sensor), correctDepth(sensor.depthBias, glance)];
    return furniture.hasArrival(depth) && !detectBump(target, depth);
  }

  private async checkDisplays(link: UnitLink): Promise<void> {
    for (const { name, width, height } of await link.call('listProjectors', null)) {
      const lens = this.rig.projectors.find((each) => each.name === name)?.lens;
      const message = `Projector ${name} is now ${width}x${height}, but was calibrated at ${lens?.width}x${lens?.height}, so the rig is stale.`;
      this.note(
        `display ${name}`,
        lens && (lens.width !== width || lens.height !== height)
          ? problem('display-changed', 'warn', [name], message)
          : null,
      );
    }
  }

  private expectedBy({ name, model, worldFromSensor }: RigSensor): { target: IcpTarget; furniture: FurnitureWatch } {
    const known = this.expected.get(name);
    if (known) return known;
    const lens = glanceLens(model.depthLens);
    const target = expectedDepth(lens, new DepthBuffer(model.depthLens, worldFromSensor, this.room.mesh));
    const depth = Float32Array.from(target.indexOfPixel, (point) => (point < 0 ? 0 : target.points[3 * point + 2]));
    const expected = { target, furniture: new FurnitureWatch(lens, worldFromSensor, depth) };
    this.expected.set(name, expected);
    return expected;
  }

  private async checkSensor(link: UnitLink, sensor: RigSensor): Promise<void> {
    const { name, unit, depthBias } = sensor;
    const depthMm = await link.call('glance', { sensor: name, stride: GLANCE_STRIDE });
    const { target, furniture } = this.expectedBy(sensor);
    if (depthMm.length !== target.indexOfPixel.length) return;
    const depth = correctDepth(
      depthBias,
      Float32Array.from(depthMm, (mm) => mm / 1000),
    );
    const bump = detectBump(target, depth);
    if (furniture.look(depth, this.clock.now(), this.heads()) > 0 && !bump) this.witnesses.add(name);
    else this.witnesses.delete(name);
    const suspicion = bump ? (this.suspicions.get(name) ?? 0) + 1 : 0;
    this.suspicions.set(name, suspicion);
    const size =
      bump && Number.isFinite(bump.angle)
        ? `by about ${degrees(bump.angle).toFixed(1)}° (${Math.round(1000 * bump.shift)} mm at the room’s surfaces)`
        : 'a long way';
    if (!bump && !this.witnesses.has(name)) this.matched.add(name);
    const alert =
      this.room.isUnscanned && !this.matched.has(name)
        ? problem(
            'room-mismatch',
            'warn',
            [name],
            'The imported file does not match what the sensors see, so games will not fit the room.',
          )
        : problem('unit-bumped', 'warn', [unit], `Unit ${unit} has moved ${size} since it was calibrated.`);
    this.note(`sensor ${name}`, suspicion >= GLANCES_TO_CONFIRM ? alert : null);
  }

  private note(key: string, alert: Problem | null): void {
    if (alert) this.found.set(key, alert);
    else this.found.delete(key);
  }
}
