// The one place where a --sensor or a --display becomes a driver.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Logger } from 'pino';
import type { SensorOpener } from '../client/node/devices/kept-sensor.js';
import { kioskProjector } from '../client/node/drivers/kiosk/kiosk.js';
import { environmentFor, FREENECT, K4A, type NativeLibrary, REALSENSE } from '../client/node/drivers/native-library.js';
import type { ProjectorOpener } from '../client/node/drivers/projector-opener.js';
import { openReplay } from '../client/node/drivers/replay.js';
import { openSensorProcess } from '../client/node/drivers/sensor-process.js';
import type { MasterClient } from '../client/node/master/master-client.js';
import { defaultStateFolder } from '../client/node/master/unit-state.js';
import { builtPath } from '../server/package-paths.js';
import { systemClock as clock } from '../shared/devices/clock.js';
import { InputError } from '../shared/errors.js';
import { SimulatedProjector } from '../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../simulator/devices/simulated-sensor.js';
import { RemoteWorld } from '../simulator/world/remote-world.js';

export interface DeviceContext {
  /** Holds the room of simulated devices. */
  master: MasterClient;
  stateFolder?: string;
  log?: Logger;
}

interface BuiltInDriver {
  library?: NativeLibrary;
  /** A file in the unit's state folder. It is the driver's argument, so the user can give none. */
  stateFile?: string;
}

/** Each is the module `driver.js` in the folder of its name. */
const BUILT_IN = new Map<string, BuiltInDriver>([
  ['k4a', { library: K4A }],
  ['realsense', { library: REALSENSE }],
  ['kinect-v2', { stateFile: 'kinect-v2-lenses.json' }],
  ['kinect-v1', { library: FREENECT }],
]);

export const HARDWARE_DRIVERS = [...BUILT_IN.keys()];
const OWN_DRIVER = /^(.+?\.[cm]?js)(?::(.*))?$/s;
const SIMULATED = /^sim:([1-9]\d*)$/;

/** A unit's simulated devices share one copy of the room, so that its sensor sees a pattern as soon as it is shown. */
const worlds = new WeakMap<MasterClient, Promise<RemoteWorld>>();

async function joinSimulation(
  master: MasterClient,
  number: string,
  onLost: (error: unknown) => void,
): Promise<{ access: RemoteWorld; index: number }> {
  const joining = worlds.get(master) ?? RemoteWorld.join(master.openSocket(() => {}, '/simulator'));
  if (!worlds.has(master)) {
    worlds.set(master, joining);
    void joining.then(({ lost }) => lost, String).then(() => worlds.delete(master));
  }
  const access = await joining;
  const index = Number(number) - 1;
  if (!access.world.installation.units[index]) throw new InputError(`The simulated room has no unit ${number}.`);
  void access.lost.then(onLost);
  return { access, index };
}

/** Throws at once if there is no such driver. */
export function sensorOpener(
  driver: string,
  { master, stateFolder = defaultStateFolder(), log }: DeviceContext,
): SensorOpener {
  const isolated =
    (path: string, argument: string, env?: NodeJS.ProcessEnv): SensorOpener =>
    (onLost) =>
      openSensorProcess({
        module: pathToFileURL(path).href,
        argument,
        env,
        clock,
        onLost,
        onOutput: (text) => log?.debug(text),
      });
  const [, name, argument = ''] = driver.match(/^([^:]*)(?::(.*))?$/s) as string[];
  const builtIn = BUILT_IN.get(name);
  if (builtIn && !(builtIn.stateFile && argument)) {
    const { library, stateFile } = builtIn;
    const path = builtPath(`client/node/drivers/${name}/driver.js`);
    return isolated(path, stateFile ? join(stateFolder, stateFile) : argument, library && environmentFor(library));
  }
  if (name === 'replay' && argument) return () => openReplay(argument, clock);
  if (SIMULATED.test(driver)) {
    return async (onLost) => {
      const { access, index } = await joinSimulation(master, argument, onLost);
      return new SimulatedSensor(access.world, index, clock);
    };
  }
  const [, path, ownArgument = ''] = driver.match(OWN_DRIVER) ?? [];
  if (!path) {
    throw new InputError(
      `There is no sensor driver "${driver}". Use ${HARDWARE_DRIVERS.join(', ')}, replay:FILE, or the path of your own .js file.`,
    );
  }
  if (!existsSync(path)) throw new InputError(`There is no driver at ${resolve(path)}.`);
  return isolated(resolve(path), ownArgument);
}

export function projectorOpener(display: string, { master }: DeviceContext): ProjectorOpener {
  const [, number] = display.match(SIMULATED) ?? [];
  if (!number) return kioskProjector(display);
  return async (_name, _pages, onLost) => {
    const { access, index } = await joinSimulation(master, number, onLost);
    return new SimulatedProjector(access, index);
  };
}
