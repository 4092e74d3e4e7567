import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { Logger } from 'pino';
import type { SensorOpener } from '../../client/node/devices/kept-sensor.js';
import type { ProjectorOpener } from '../../client/node/drivers/projector-opener.js';
import { MasterClient } from '../../client/node/master/master-client.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { SimulatedProjector } from '../../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { install } from '../../simulator/installation.js';
import type { SensorKind } from '../../simulator/optics/true-devices.js';
import { pressMark } from '../../simulator/people/follow-light.js';
import { Simulation } from '../../simulator/world/simulation.js';
import { projectorOpener, sensorOpener } from '../devices.js';
import { say } from '../terminal.js';

/** The devices under test, and whoever stands in the room with them. */
export interface Setup {
  sensor: SensorOpener;
  projector: ProjectorOpener;
  /** Says what to do, and returns once the room is empty. */
  clearRoom(instruction: string): Promise<void>;
  /** A mark is showing. Resolves, until `signal` ends the wait, if it is turned down as out of reach. */
  offerMark(mark: Pattern, signal: AbortSignal): Promise<unknown>;
}

const SECONDS_TO_LEAVE = 5;
const SIMULATED_PRESS_SECONDS = 0.8;

export const isAttended = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Waits for a line. The terminal stays as it is, so that Ctrl-C still works. */
export async function ask(prompt: string, signal?: AbortSignal): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  return lines.question(prompt, { signal }).finally(() => lines.close());
}

export function realSetup(driver: string, display: string, masterUrl: URL, stateFolder?: string, log?: Logger): Setup {
  const context = { master: new MasterClient(masterUrl), stateFolder, log };
  return {
    sensor: sensorOpener(driver, context),
    projector: projectorOpener(display, context),
    async clearRoom(instruction) {
      say(instruction);
      if (isAttended()) await ask('Press Enter when you are ready. ');
      say(`You have ${SECONDS_TO_LEAVE} seconds to step out of the sensor’s view. Stay out until a cross appears.`);
      await clock.sleep(SECONDS_TO_LEAVE);
    },
    offerMark: (_, signal) => (isAttended() ? ask('', signal) : once(signal, 'abort')),
  };
}

/** One unit in the simulated living room, whose player presses each mark. */
export function simulatedSetup(kind: SensorKind): Setup {
  const installation = install({ units: 1, sensor: kind });
  const simulation = new Simulation(installation, clock);
  return {
    sensor: async () => new SimulatedSensor(simulation.world, 0, clock),
    projector: async () => new SimulatedProjector(simulation, 0),
    clearRoom: async () => simulation.leave(),
    async offerMark(mark, signal) {
      simulation.enter({ strolls: false });
      const press = pressMark(installation, 0, mark, SIMULATED_PRESS_SECONDS);
      if (press && simulation.act(press) !== null) await once(signal, 'abort');
    },
  };
}
