import type { SensorOpener } from '../../client/node/devices/kept-sensor.js';
import { checkSensorContract } from '../../client/node/drivers/contract.js';
import { FreezeWatch, type Liveness, STILL_ADVICE } from '../../client/node/drivers/freeze-watch.js';
import { guardSensor } from '../../client/node/drivers/guard.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Sensor } from '../../shared/devices/sensor.js';
import { messageOf } from '../../shared/errors.js';
import { degrees } from '../../shared/math/scalar.js';
import type { Finding } from './finding.js';

type Note = Omit<Finding, 'subject'>;

const WATCH_SECONDS = 1;
const SLOW_FPS = 20;
const FEW_READINGS = 0.5;

async function watch(sensor: Sensor): Promise<Note[]> {
  await sensor.start(['depth']);
  const first = await sensor.read();
  let [last, count] = [first, 0];
  const freezeWatch = new FreezeWatch(WATCH_SECONDS / 2);
  let liveness: Liveness = 'live';
  for (const end = clock.now() + WATCH_SECONDS; clock.now() < end; count++) {
    last = await sensor.read();
    liveness = freezeWatch.judge(last.depthMm as Uint16Array, last.time);
  }
  const { product, model, streams, advice } = sensor.info;
  const { width, height } = model.depthLens;
  const fps = count / (last.time - first.time);
  const share = (last.depthMm?.filter(Boolean).length ?? 0) / (width * height);
  const { gravity, heightAboveFloor } = last;
  const pitch = gravity && Math.round(degrees(Math.asin(gravity[2])));
  const facts = [
    `${product}: ${streams.join(', ')}`,
    `depth is ${width}x${height} at ${Math.round(fps)} frames a second, with readings in ${Math.round(100 * share)}% of it`,
    pitch !== undefined && `it looks ${Math.abs(pitch)}° ${pitch < 0 ? 'up' : 'down'}`,
    heightAboveFloor && `it is ${heightAboveFloor.toFixed(2)} m above the floor`,
  ];
  const warnings = [
    fps < SLOW_FPS && 'It is slow. Give it a USB controller of its own, and close other programs.',
    share < FEW_READINGS && 'Much of its view is empty. Aim it at surfaces 1 to 4 m away, out of the sun.',
    liveness !== 'live' && STILL_ADVICE,
    !model.color && 'It has no colour camera, so it cannot be calibrated.',
    advice,
  ];
  return [
    { status: 'ok', message: `${facts.filter(Boolean).join('; ')}.` },
    ...warnings.flatMap((message): Note[] => (message ? [{ status: 'warn', message }] : [])),
  ];
}

/** Opens a sensor, watches it for a moment, and holds it to the contract. */
export async function checkSensor(driver: string, open: SensorOpener, isWanted: boolean): Promise<Finding[]> {
  const notes: Note[] = [];
  const status = isWanted ? 'fail' : 'warn';
  let sensor: Sensor | undefined;
  try {
    sensor = await open(() => {});
    notes.push(...(await watch(guardSensor(sensor))));
    for (const { rule, message } of await checkSensorContract(sensor))
      notes.push({ status, message: `It breaks the rule that a sensor ${rule}. ${message}` });
  } catch (error) {
    notes.push({ status, message: messageOf(error) });
  }
  await sensor?.close();
  return notes.map((note) => ({ subject: `sensor ${driver}`, ...note }));
}
