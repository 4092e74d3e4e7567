import { pino } from 'pino';
import { startUnit } from '../../client/node/unit.js';
import { serveMaster } from '../../server/serve-master.js';
import { Site } from '../../server/site/site.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { SimulatedProjector } from '../../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { Simulation } from '../../simulator/world/simulation.js';
import { until } from './cli.js';

export const silentLog = pino({ level: 'silent' });

export function startMaster(folder, options = {}) {
  const defaults = { experience: 'whack-a-mole', seed: 1, host: '127.0.0.1', port: 0 };
  return serveMaster({ ...defaults, site: new Site(folder), clock, log: silentLog, ...options });
}

/** Simulated units in this process, which have joined a master. */
export async function startUnits(installation, served) {
  const simulation = new Simulation(installation, clock);
  served.master.expect(installation.units.map(({ name }) => name));
  const units = await Promise.all(
    installation.units.map(({ name }, i) =>
      startUnit({
        masterUrl: served.url,
        name,
        sensors: [new SimulatedSensor(simulation.world, i, clock)],
        projectors: [async () => new SimulatedProjector(simulation, i)],
        clock,
        log: silentLog,
      }),
    ),
  );
  await until(() => served.master.status.units.every(({ connected }) => connected));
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
export async function startLiveRoom(installation, folder, masterOptions = {}) {
  const served = await startMaster(folder, masterOptions);
  const units = await startUnits(installation, served);
  return { ...served, ...units, close: () => Promise.all([units.close(), served.close()]) };
}
