import { join } from 'node:path';
import type { Logger } from 'pino';
import type { SensorOpener } from '../../client/node/devices/kept-sensor.js';
import { serveHealth } from '../../client/node/health-server.js';
import { MasterClient } from '../../client/node/master/master-client.js';
import { credentialsFor } from '../../client/node/master/pairing.js';
import { cachePath, defaultStateFolder } from '../../client/node/master/unit-state.js';
import { recordSensor } from '../../client/node/recording/recorder.js';
import { startUnit } from '../../client/node/unit.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { InputError } from '../../shared/errors.js';
import { MAX_DEVICES_PER_UNIT } from '../../shared/protocol/messages.js';
import { nameSchema } from '../../shared/validation.js';
import { projectorOpener, sensorOpener } from '../devices.js';
import { closedOnExit, createLog } from '../service.js';

export interface UnitCommandOptions {
  master: URL;
  name: string;
  sensor: string[];
  display: string[];
  record?: string;
  pair?: string;
  pairingFile?: string;
  state?: string;
  healthPort?: number;
}

/** Each time that the sensor opens, a new file begins. */
function recording(open: SensorOpener, folder: string, number: number, log: Logger): SensorOpener {
  return async (onLost) => {
    const sensor = await open(onLost);
    const started = new Date().toISOString().slice(0, 23).replace(/[:.]/g, '-');
    try {
      return await recordSensor(sensor, join(folder, `${started}-sensor-${number}.rlrec`), (error) =>
        log.error(error.message),
      );
    } catch (error) {
      await sensor.close();
      throw error;
    }
  };
}

export async function unit({
  master: masterUrl,
  name,
  sensor,
  display,
  record,
  ...options
}: UnitCommandOptions): Promise<void> {
  if (!nameSchema.safeParse(name).success) throw new InputError('A unit’s name has 1 to 100 characters.');
  if (sensor.length + display.length === 0) throw new InputError('A unit needs at least one --sensor or --display.');
  if (Math.max(sensor.length, display.length) > MAX_DEVICES_PER_UNIT)
    throw new InputError(`A unit has at most ${MAX_DEVICES_PER_UNIT} sensors and as many displays.`);
  if (new Set(display).size < display.length) throw new InputError('Give each --display once.');
  const { pair: code, pairingFile, state: stateFolder = defaultStateFolder() } = options;
  const log = createLog(name);
  const context = { master: new MasterClient(masterUrl), stateFolder, log };
  const projectors = display.map((id) => projectorOpener(id, context));
  const sensors = sensor
    .map((driver) => sensorOpener(driver, context))
    .map((open, i) => (record ? recording(open, record, i + 1, log) : open));
  const credentials = await credentialsFor({ masterUrl, name, stateFolder, code, pairingFile, clock, log });
  context.master.credentials = credentials;
  const cacheFolder = cachePath(stateFolder, name);
  const running = await closedOnExit(
    startUnit({ masterUrl, credentials, name, cacheFolder, sensors, projectors, clock, log }),
  );
  if (options.healthPort) await serveHealth(options.healthPort, running.troubles);
}
