import { type Clock, systemClock } from '../../../shared/devices/clock.js';
import { FIELD_OF_STREAM, frameDefect } from '../../../shared/devices/frame-defects.js';
import { type Sensor, type SensorFrame, type Stream, wantsPictures } from '../../../shared/devices/sensor.js';
import { messageOf } from '../../../shared/errors.js';
import { median } from '../../../shared/math/statistics.js';
import { sensorInfoSchema } from '../../../shared/protocol/messages.js';
import { describeIssue } from '../../../shared/validation.js';
import { within } from './patience.js';

/** A rule that a sensor broke, and how. */
export interface ContractBreach {
  rule: string;
  message: string;
}

const PATIENCE_SECONDS = 15;
const PAUSE_SECONDS = 0.3;
/** A busy computer can make a sound driver look slow once. */
const TIMING_TRIES = 5;
const PLAUSIBLE_DEPTH_MM = { nearest: 100, farthest: 15_000 };

function demand(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new Error(complaint);
}

async function rejects(work: () => Promise<unknown>): Promise<boolean> {
  try {
    await work();
    return false;
  } catch {
    return true;
  }
}

async function readAfterStarting(sensor: Sensor, streams: Stream[]): Promise<SensorFrame> {
  await sensor.start(streams);
  const frame = await sensor.read();
  const defect = frameDefect(frame, sensor.info.model, streams);
  demand(!defect, `With ${streams.join(' and ')}, a frame is wrong: ${defect}.`);
  for (const [stream, field] of Object.entries(FIELD_OF_STREAM))
    demand(streams.includes(stream as Stream) || !frame[field], `A frame has ${stream}, which was not asked for.`);
  return frame;
}

const RULES: Record<string, (sensor: Sensor, clock: Clock) => Promise<void>> = {
  async 'describes itself'({ info }) {
    const { error } = sensorInfoSchema.safeParse(info);
    demand(!error, `Its info is not valid: ${error && describeIssue(error)}`);
    demand(info.streams.includes('depth'), 'It has no depth stream.');
    demand(!wantsPictures(info.streams) || info.model.color, 'It has a colour stream, but no colour lens.');
  },

  async 'refuses streams that it cannot give'(sensor) {
    const { streams, exclusive } = sensor.info;
    const lacking = (Object.keys(FIELD_OF_STREAM) as Stream[]).filter((stream) => !streams.includes(stream));
    for (const refused of [...lacking.map((stream) => [stream]), ...exclusive])
      demand(await rejects(() => sensor.start(refused)), `It started with ${refused.join(' and ')}.`);
  },

  async 'gives exactly the streams asked for, at the sizes of its lenses'(sensor) {
    // In the order of a calibration and the play that follows.
    const uses: Stream[][] = [['depth', 'color'], ['luma'], ['depth', 'infrared']];
    for (const streams of uses)
      if (streams.every((stream) => sensor.info.streams.includes(stream))) await readAfterStarting(sensor, streams);
  },

  async 'gives depth in millimetres'(sensor) {
    const readings = (await readAfterStarting(sensor, ['depth'])).depthMm?.filter((mm) => mm > 0) ?? [];
    demand(readings.length > 0, 'No pixel has a reading. Uncover it, and point it at something.');
    const { nearest, farthest } = PLAUSIBLE_DEPTH_MM;
    const typical = median(readings);
    demand(typical >= nearest && typical <= farthest, `Its median reading is ${typical}.`);
  },

  async 'gives buffers away, and never a frame twice'(sensor) {
    const first = await readAfterStarting(sensor, ['depth']);
    first.depthMm?.fill(0);
    const second = await sensor.read();
    demand(second.time > first.time, 'The time did not advance from one frame to the next.');
    demand(!first.depthMm?.some(Boolean), 'It wrote into a frame that had been read.');
    demand(second.depthMm?.some(Boolean), 'It gave the same buffer twice.');
  },

  async 'gives the newest frame, timed by the clock it was given'(sensor, clock) {
    await sensor.start(['depth']);
    let age = 0;
    for (let tries = 0; tries < TIMING_TRIES; tries++) {
      await sensor.read();
      await clock.sleep(PAUSE_SECONDS);
      const askedAt = clock.now();
      const { time } = await sensor.read();
      age = askedAt - time;
      if (age < PAUSE_SECONDS / 2 && time < clock.now() + 0.01) return;
    }
    throw new Error(`After a pause, its frame was ${age.toFixed(2)} s old.`);
  },

  async 'gives nothing once closed'(sensor) {
    await sensor.close();
    demand(await rejects(() => sensor.read()), 'It gave a frame.');
  },
};

/** Puts an open sensor through every rule that Roomlight relies on, and closes it. A sound one breaks none. */
export async function checkSensorContract(sensor: Sensor, clock: Clock = systemClock): Promise<ContractBreach[]> {
  const breaches: ContractBreach[] = [];
  for (const [rule, check] of Object.entries(RULES)) {
    await within(PATIENCE_SECONDS, check(sensor, clock), `No answer came in ${PATIENCE_SECONDS} seconds.`).catch(
      (error: unknown) => breaches.push({ rule, message: messageOf(error) }),
    );
  }
  return breaches;
}
