// Runs one driver for a unit, so that a native library that crashes, hangs or spins takes nothing else with it.
import { type Clock, systemClock } from '../../../shared/devices/clock.js';
import type { Sensor, SensorDriver } from '../../../shared/devices/sensor.js';
import { InputError, messageOf } from '../../../shared/errors.js';
import { type DriverReply, type DriverRequest, machineSeconds } from './process-messages.js';

const CLOSE_SECONDS = 1;

const clock: Clock = { now: machineSeconds, sleep: systemClock.sleep };
let sensor: Sensor | undefined;
let sentInfo = '';

async function open(module: string, argument: string): Promise<Sensor> {
  const loaded = await import(module).catch((error: unknown) => {
    throw new InputError(`Cannot load the driver ${module}: ${messageOf(error)}`);
  });
  if (typeof loaded.default !== 'function')
    throw new InputError(`The default export of ${module} must be a function that opens a sensor.`);
  const opened = await (loaded.default as SensorDriver)({ clock, argument });
  if (!opened?.info || [opened.start, opened.read, opened.close].some((method) => typeof method !== 'function'))
    throw new InputError(`The driver ${module} must return a sensor, with info, start, read and close.`);
  return opened;
}

async function handle(request: DriverRequest): Promise<Pick<DriverReply, 'frame' | 'isHeld'>> {
  if (request.call === 'read') return { frame: await sensor?.read() };
  if (request.call === 'holdExposure') return { isHeld: await sensor?.holdExposure?.(request.seconds) };
  if (request.call === 'start') await sensor?.start(request.streams);
  else sensor = await open(request.module, request.argument);
  return {};
}

function reply(message: DriverReply): void {
  process.send?.(message, undefined, undefined, () => {});
}

process.on('message', async ({ id, ...request }: DriverRequest & { id: number }) => {
  try {
    const result = await handle(request);
    const info = JSON.stringify(sensor?.info);
    reply({ id, ...result, info: info === sentInfo ? undefined : JSON.parse(info) });
    sentInfo = info;
  } catch (error) {
    reply({ id, error: { name: error instanceof Error ? error.name : 'Error', message: messageOf(error) } });
  }
});

// Ctrl-C reaches this process too, and the unit decides when it ends.
process.on('SIGINT', () => {});
process.on('disconnect', async () => {
  await Promise.race([Promise.allSettled([(async () => sensor?.close())()]), clock.sleep(CLOSE_SECONDS)]);
  // An ordinary exit would wait for a library's threads.
  process.kill(process.pid, 'SIGKILL');
});
