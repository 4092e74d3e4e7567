import type { Logger } from 'pino';
import type { Clock } from '../../../shared/devices/clock.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { Problem } from '../../../shared/rig/report.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { downDevices } from '../../units/device-faults.js';
import type { UnitLink } from '../../units/unit-link.js';
import { RigWatch } from './rig-watch.js';

/** Units take turns, so the cost to the master does not grow with their number. */
const SECONDS_BETWEEN_CHECKS = 1;
const ANNOUNCEMENT_SECONDS = 600;

/** Decides when each unit is checked against the rig, and holds what was found. */
export class Upkeep {
  private rigWatch: RigWatch | null = null;
  private announced: { alert: Problem; time: number }[] = [];
  /** By unit: the run of its process and how many projectors it had open, or its connection if it names none. */
  private readonly identified = new Map<string, string | UnitLink>();
  private readonly checking = new WeakSet<UnitLink>();
  private nextCheck = 0;
  private turn = 0;

  constructor(
    private readonly clock: Clock,
    private readonly log: Logger,
    private readonly heads: () => Vec3[],
  ) {}

  get alerts(): Problem[] {
    const recent = this.announced.filter(({ time }) => this.clock.now() - time < ANNOUNCEMENT_SECONDS);
    return [...(this.rigWatch?.alerts ?? []), ...recent.map(({ alert }) => alert)];
  }

  /** For something that was put right, but that the installer should know of. */
  announce(alert: Problem): void {
    this.announced = [...this.announced.slice(-10), { alert, time: this.clock.now() }];
    this.log.warn(alert.message);
  }

  /** A unit with several calibrated projectors that has just started, and so may have swapped them. Each is given once. */
  nextToIdentify(rig: Rig | null, units: UnitLink[]): UnitLink | undefined {
    if (rig?.sensors.some(({ unit }) => !units.some(({ name }) => name === unit))) return undefined;
    if (units.some((link) => downDevices(link).length > 0)) return undefined;
    return units.find((link) => {
      const run = link.hello.run ? `${link.hello.run} ${link.hello.projectors.length}` : link;
      if (this.identified.get(link.name) === run) return false;
      this.identified.set(link.name, run);
      return (rig?.projectors.filter(({ unit }) => unit === link.name).length ?? 0) > 1;
    });
  }

  /** Call this often. It checks the next unit when its turn has come. */
  watch(rig: Rig | null, room: Room | null, units: UnitLink[]): void {
    if (this.rigWatch?.rig !== rig || this.rigWatch?.mesh !== room?.mesh)
      this.rigWatch = rig && room && new RigWatch(rig, room.mesh, this.clock, this.heads);
    const { rigWatch } = this;
    if (!rigWatch || units.length === 0 || this.clock.now() < this.nextCheck) return;
    this.nextCheck = this.clock.now() + SECONDS_BETWEEN_CHECKS;
    const link = units[this.turn++ % units.length];
    if (this.checking.has(link)) return;
    this.checking.add(link);
    const keyOf = ({ code, devices }: Problem): string => `${code} ${devices}`;
    const before = rigWatch.alerts.map(keyOf);
    void rigWatch.check(link).then(() => {
      this.checking.delete(link);
      for (const alert of rigWatch.alerts) if (!before.includes(keyOf(alert))) this.log.warn(alert.message);
    });
  }
}
