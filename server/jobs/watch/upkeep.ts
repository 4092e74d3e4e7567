import type { Logger } from 'pino';
import type { Clock } from '../../../shared/devices/clock.js';
import { messageOf } from '../../../shared/errors.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { Problem } from '../../../shared/rig/report.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { SiteModel } from '../../site/site-model.js';
import { downDevices } from '../../units/device-faults.js';
import type { UnitLink } from '../../units/unit-link.js';
import type { Units } from '../../units/units.js';
import { identifyDisplays } from '../capture/identify.js';
import type { JobRunner } from '../job-runner.js';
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
    private readonly model: SiteModel,
    private readonly units: Units,
    private readonly runner: JobRunner,
    private readonly clock: Clock,
    private readonly log: Logger,
    private readonly heads: () => Vec3[],
  ) {
    model.subscribe(() => this.follow());
    this.follow();
  }

  get alerts(): Problem[] {
    const recent = this.announced.filter(({ time }) => this.clock.now() - time < ANNOUNCEMENT_SECONDS);
    return [...(this.rigWatch?.alerts ?? []), ...recent.map(({ alert }) => alert)];
  }

  /** Call this often. It checks the next unit when its turn has come. */
  review(): void {
    if (this.runner.current) return;
    const { rig } = this.model;
    const units = this.units.connected;
    const unit = this.nextToIdentify(rig, units);
    if (!rig || !unit) this.checkNext(units);
    else
      this.identify(unit, rig).catch((error: unknown) =>
        this.log.warn(`The displays of ${unit.name} could not be checked: ${messageOf(error)}`),
      );
  }

  showsArrival(sensor: string, scan: Float32Array): boolean {
    return this.rigWatch?.showsArrival(sensor, scan) ?? false;
  }

  private follow(): void {
    const { rig, room } = this.model;
    const { rigWatch } = this;
    if (rigWatch?.rig !== rig || rigWatch?.room.mesh !== room?.mesh)
      this.rigWatch = rig && room && new RigWatch(rig, room, this.clock, this.heads);
  }

  private identify(unit: UnitLink, rig: Rig): Promise<void> {
    return this.runner.run('identify', async ({ model, units, clock }) => {
      const swap = await identifyDisplays(unit, units, rig, clock);
      if (!swap) return;
      await model.commit(() => ({ rig: swap.rig }));
      this.announced = [...this.announced.slice(-10), { alert: swap.alert, time: clock.now() }];
      this.log.warn(swap.alert.message);
    });
  }

  /** A unit with several calibrated projectors that has just started, and so may have swapped them. Each is given once. */
  private nextToIdentify(rig: Rig | null, units: UnitLink[]): UnitLink | undefined {
    if (rig?.sensors.some(({ unit }) => !units.some(({ name }) => name === unit))) return undefined;
    if (units.some((link) => downDevices(link).length > 0)) return undefined;
    return units.find((link) => {
      const run = link.hello.run ? `${link.hello.run} ${link.hello.projectors.length}` : link;
      if (this.identified.get(link.name) === run) return false;
      this.identified.set(link.name, run);
      return (rig?.projectors.filter(({ unit }) => unit === link.name).length ?? 0) > 1;
    });
  }

  private checkNext(units: UnitLink[]): void {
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
