// A simulated sensor as a driver of one's own, so that it has a process of its own to kill.
import { writeFileSync } from 'node:fs';
import { MasterClient } from '../../client/node/master/master-client.js';
import { systemClock } from '../../shared/devices/clock.js';
import type { SensorDriver } from '../../shared/devices/sensor.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { RemoteWorld } from '../../simulator/world/remote-world.js';

export interface MortalSensor {
  masterUrl: string;
  index: number;
  /** Where it leaves its process id. */
  pidFile: string;
}

const open: SensorDriver = async ({ argument, clock }) => {
  const { masterUrl, index, pidFile }: MortalSensor = JSON.parse(argument);
  const { world } = await RemoteWorld.join(new MasterClient(new URL(masterUrl)).openSocket(() => {}, '/simulator'));
  writeFileSync(pidFile, String(process.pid));
  // The simulated room keeps the time of day, and a driver's process has a clock of its own.
  const sensor = new SimulatedSensor(world, index, systemClock);
  const read = sensor.read.bind(sensor);
  sensor.read = () => read().then((frame) => ({ ...frame, time: frame.time + clock.now() - systemClock.now() }));
  return sensor;
};
export default open;
