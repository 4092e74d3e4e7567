import { pino } from 'pino';
import { startUnit, type Unit } from '../../client/node/unit.js';
import { type ServedMaster, type ServeOptions, serveMaster } from '../../server/master.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Sensor } from '../../shared/devices/sensor.js';
import { SimulatedProjector } from '../../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { Simulation } from '../../simulator/world/simulation.js';
import { until } from './until.js';

export const silentLog = pino({ level: 'silent' });

export interface SimulatedUnits {
  simulation: Simulation;
  units: Unit[];
  close(): Promise<void>;
}

export function startMaster(folder: string, options: Partial<ServeOptions> = {}): Promise<ServedMaster> {
  const defaults = { experience: 'whack-a-mole', seed: 1, host: '127.0.0.1', port: 0 };
  return serveMaster({ ...defaults, site: new Site(folder), clock, log: silentLog, ...options });
}

/** Simulated units in this process, which have joined a master. `wrap` can put something around each sensor. */
export async function startUnits(
  installation: Installation,
  served: ServedMaster,
  wrap = (sensor: Sensor): Sensor => sensor,
): Promise<SimulatedUnits> {
  const simulation = new Simulation(installation, clock);
  served.master.units.expect(installation.units.map(({ name }) => name));
  const units = await Promise.all(
    installation.units.map(({ name }, i) =>
      startUnit({
        masterUrl: served.url,
        name,
        sensors: [wrap(new SimulatedSensor(simulation.world, i, clock))],
        projectors: [async () => new SimulatedProjector(simulation, i)],
        clock,
        log: silentLog,
      }),
    ),
  );
  await until(() => installation.units.every(({ name }) => served.master.units.linkOf(name)?.connected));
  return {
    simulation,
    units,
    async close() {
      simulation.leave();
      await Promise.all(units.map((unit) => unit.close()));
    },
  };
}

/** A master and simulated units in this process, talking over real sockets. */
export async function startLiveRoom(
  installation: Installation,
  folder: string,
  masterOptions: Partial<ServeOptions> = {},
): Promise<ServedMaster & SimulatedUnits> {
  const served = await startMaster(folder, masterOptions);
  const units = await startUnits(installation, served);
  return { ...served, ...units, close: async () => void (await Promise.all([units.close(), served.close()])) };
}
