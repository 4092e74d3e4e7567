import { describeDisplay, listDisplays, pixelsOf } from '../../client/node/drivers/kiosk/displays.js';
import { MasterClient } from '../../client/node/master/master-client.js';
import { credentialsPath, defaultStateFolder, readCredentials } from '../../client/node/master/unit-state.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { HARDWARE_DRIVERS, sensorOpener } from '../devices.js';
import { describeFindings, type Finding, verdictOf } from '../doctor/finding.js';
import { checkMaster } from '../doctor/master.js';
import { checkBrowser, checkDisplays } from '../doctor/projectors.js';
import { checkSensor } from '../doctor/sensors.js';
import { type OutputOptions, printResult } from '../terminal.js';

export interface DoctorOptions extends OutputOptions {
  master: URL;
  name?: string;
  state?: string;
  sensor: string[];
  display: string[];
}

export async function doctor(options: DoctorOptions, isMasterWanted: boolean): Promise<void> {
  const { name, sensor, display, state: stateFolder = defaultStateFolder() } = options;
  const master = new MasterClient(
    options.master,
    name ? await readCredentials(credentialsPath(stateFolder, name)) : {},
  );
  const drivers = sensor.length > 0 ? sensor : HARDWARE_DRIVERS;
  const openers = drivers.map((driver) => sensorOpener(driver, { master, stateFolder }));
  const checks: Finding[] = [
    { subject: 'node', status: 'ok', message: `${process.version} on ${process.platform} ${process.arch}` },
    await checkBrowser(display.length > 0),
    ...(await checkDisplays(display)),
    ...(await checkMaster(master, isMasterWanted)),
    ...(await Promise.all(drivers.map((driver, i) => checkSensor(driver, openers[i], sensor.length > 0)))).flat(),
  ];
  const verdict = verdictOf(checks);
  printResult(options, { verdict, checks }, describeFindings(checks));
  // A simulated sensor's socket would keep the process alive.
  process.stdout.write('', () => process.exit(verdict === 'fail' ? 3 : 0));
}

export async function displays(options: OutputOptions): Promise<void> {
  const found = await listDisplays().catch((error: unknown) => Promise.reject(new InputError(messageOf(error))));
  printResult(
    options,
    {
      displays: found.map((display) => ({
        id: display.id,
        x: display.x,
        y: display.y,
        ...pixelsOf(display),
        primary: display.isPrimary,
      })),
    },
    found.map((display) => `${describeDisplay(display)}${display.isPrimary ? ', the main one' : ''}`).join('\n') ||
      'There is no display.',
  );
}
