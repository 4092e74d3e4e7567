import { join } from 'node:path';
import { openKinectV2 } from '../../client/node/drivers/kinect-v2.js';
import { kioskProjector } from '../../client/node/drivers/kiosk.js';
import { openReplay } from '../../client/node/drivers/replay.js';
import { credentialsFor } from '../../client/node/master/pairing.js';
import { defaultStateFolder } from '../../client/node/master/unit-state.js';
import { recordSensor } from '../../client/node/recording/recorder.js';
import { type ProjectorOpener, startUnit } from '../../client/node/unit.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Sensor } from '../../shared/devices/sensor.js';
import { InputError } from '../../shared/errors.js';
import { nameSchema } from '../../shared/rig/schema.js';
import { SimulatedProjector } from '../../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../../simulator/devices/simulated-sensor.js';
import { RemoteWorld } from '../../simulator/world/remote-world.js';
import { closeOnExit, createLog } from '../service.js';

/** `sim:<the simulator's WebSocket>#<unit number>`. */
const SIMULATED = /^sim:(ws:\/\/.+)#(\d+)$/;
const REPLAY = 'replay:';

const worlds = new Map<string, Promise<RemoteWorld>>();

async function simulatedUnit([, url, number]: RegExpMatchArray): Promise<{ access: RemoteWorld; index: number }> {
  if (!worlds.has(url)) worlds.set(url, RemoteWorld.connect(url));
  const access = await (worlds.get(url) as Promise<RemoteWorld>);
  const index = Number(number) - 1;
  if (!access.world.installation.units[index]) throw new InputError(`The simulator at ${url} has no unit ${number}.`);
  return { access, index };
}

export async function openSensor(driver: string): Promise<Sensor> {
  if (driver === 'kinect-v2') return openKinectV2(clock);
  if (driver.startsWith(REPLAY)) return openReplay(driver.slice(REPLAY.length), clock);
  const simulated = driver.match(SIMULATED);
  if (!simulated) throw new InputError(`There is no sensor driver "${driver}". Use kinect-v2 or replay:FILE.`);
  const { access, index } = await simulatedUnit(simulated);
  return new SimulatedSensor(access.world, index, clock);
}

function projectorOpener(display: string): ProjectorOpener {
  const simulated = display.match(SIMULATED);
  return simulated
    ? () => simulatedUnit(simulated).then(({ access, index }) => new SimulatedProjector(access, index))
    : kioskProjector(display);
}

export async function unit({
  master,
  name,
  sensor,
  display,
  record,
  pair,
  pairingFile,
  state = defaultStateFolder(),
}: {
  master: URL;
  name: string;
  sensor: string[];
  display: string[];
  record?: string;
  pair?: string;
  pairingFile?: string;
  state?: string;
}): Promise<void> {
  if (!nameSchema.safeParse(name).success) throw new InputError('A unit’s name has 1 to 100 characters.');
  if (sensor.length + display.length === 0) throw new InputError('A unit needs at least one --sensor or --display.');
  const projectors = display.map(projectorOpener);
  const log = createLog(name);
  const credentials = await credentialsFor({
    masterUrl: master,
    name,
    stateFolder: state,
    code: pair,
    pairingFile,
    clock,
    log,
  });
  const started = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  const sensors = await Promise.all(
    sensor.map(async (driver, i) => {
      const opened = await openSensor(driver);
      return record
        ? recordSensor(opened, join(record, `${started}-sensor-${i + 1}.rlrec`), (error) => log.error(error.message))
        : opened;
    }),
  );
  const running = await startUnit({
    masterUrl: master,
    credentials,
    name,
    sensors,
    projectors,
    clock,
    log,
  });
  closeOnExit(running.close);
}
