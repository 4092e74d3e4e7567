import type { Clock } from '../../../shared/devices/clock.js';
import type { Sensor } from '../../../shared/devices/sensor.js';
import type { DeviceFault } from '../../../shared/protocol/faults.js';
import type { UnitHello } from '../../../shared/protocol/messages.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { ProjectorOpener } from '../drivers/projector-opener.js';
import type { PageServer } from '../pages/page-server.js';
import { projectorFaults, sensorFaults } from './faults.js';
import { KeptProjector } from './kept-projector.js';
import { KeptSensor, type SensorOpener } from './kept-sensor.js';

export interface DeviceChoice {
  /** One that is given open must be able to start again after it is closed. */
  sensors: (SensorOpener | Sensor)[];
  projectors: ProjectorOpener[];
}

/** A unit's only sensor or projector bears the unit's name; several are numbered. */
function named<Choice, Device>(
  unit: string,
  chosen: Choice[],
  keep: (choice: Choice, name: string) => Device,
): Map<string, Device> {
  const names = chosen.map((_, i) => (chosen.length === 1 ? unit : `${unit}.${i + 1}`));
  return new Map(names.map((name, i) => [name, keep(chosen[i], name)]));
}

/** One unit's sensors and projectors, whether or not they are working. */
export class UnitDevices {
  readonly sensors: Map<string, KeptSensor>;
  readonly projectors: Map<string, KeptProjector>;

  private constructor(
    unit: string,
    choice: DeviceChoice,
    pages: PageServer,
    private readonly clock: Clock,
  ) {
    this.sensors = named(
      unit,
      choice.sensors,
      (sensor) => new KeptSensor(typeof sensor === 'function' ? sensor : async () => sensor, clock),
    );
    this.projectors = named(
      unit,
      choice.projectors,
      (open, name) => new KeptProjector((onLost) => open(name, pages, onLost), clock),
    );
  }

  /** Resolves once each has been tried. */
  static async open(unit: string, choice: DeviceChoice, pages: PageServer, clock: Clock): Promise<UnitDevices> {
    const devices = new UnitDevices(unit, choice, pages, clock);
    try {
      await Promise.all(devices.all.map(({ keeper }) => keeper.firstTry));
      return devices;
    } catch (error) {
      await devices.close();
      throw error;
    }
  }

  /** Those that have been open, since only they can describe themselves. */
  get known(): Pick<UnitHello, 'sensors' | 'projectors'> {
    return {
      sensors: [...this.sensors].flatMap(([name, { knownInfo: info }]) => (info ? [{ name, info }] : [])),
      projectors: [...this.projectors].flatMap(([name, { knownInfo: info }]) => (info ? [{ name, ...info }] : [])),
    };
  }

  /** Changes when the master must be greeted anew. A display's size is not part of it, since the master asks for that. */
  get signature(): string {
    const { sensors, projectors } = this.known;
    return JSON.stringify([sensors, projectors.map(({ name }) => name)]);
  }

  faults(rig: Rig | null): DeviceFault[] {
    const now = this.clock.now();
    return [
      ...[...this.sensors].flatMap(([name, sensor]) => sensorFaults(name, sensor, rig, now)),
      ...[...this.projectors].flatMap(([name, projector]) => projectorFaults(name, projector, now)),
    ];
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map(({ keeper }) => keeper.close()));
  }

  private get all(): (KeptSensor | KeptProjector)[] {
    return [...this.sensors.values(), ...this.projectors.values()];
  }
}
