import type { Clock } from '../../../shared/devices/clock.js';
import { FIELD_OF_STREAM } from '../../../shared/devices/frame-defects.js';
import { checkStreams, type Sensor, type SensorFrame, type Stream } from '../../../shared/devices/sensor.js';
import { InputError } from '../../../shared/errors.js';
import { openRecording } from '../recording/recording.js';

/** Pauses in a recording, and the jump back to its start, take this long. */
const LONGEST_GAP_SECONDS = 0.5;
const LOOP_GAP_SECONDS = 1 / 30;
/** Frames of which the streams are sampled, to learn which the recording has. */
const SAMPLED_FRAMES = 8;

/** Plays a recording as a sensor, at its own pace and over and over. As with a real one, a slow reader misses frames. */
export async function openReplay(path: string, clock: Clock): Promise<Sensor> {
  const recording = await openRecording(path);
  const { frameCount } = recording;
  const samples: SensorFrame[] = [];
  try {
    if (frameCount === 0) throw new InputError(`${path} has no frames.`);
    for (let k = 0; k < SAMPLED_FRAMES; k++)
      samples.push(await recording.frame(Math.round((k * (frameCount - 1)) / (SAMPLED_FRAMES - 1))));
  } catch (error) {
    await recording.close();
    throw error;
  }
  const info = {
    ...recording.info,
    streams: recording.info.streams.filter((stream) => samples.some((frame) => frame[FIELD_OF_STREAM[stream]])),
  };
  let streams: Stream[] = [];
  let next = 0;
  let last = { recordedAt: Number.NaN, playedAt: 0 };

  const nextWithStreams = async (): Promise<SensorFrame> => {
    for (let tried = 0; tried < frameCount; tried++) {
      const frame = await recording.frame(next++ % frameCount);
      if (streams.every((stream) => frame[FIELD_OF_STREAM[stream]])) return frame;
    }
    throw new Error(`${path} has no frame with ${streams.join(' and ')}.`);
  };

  return {
    info,
    async start(wanted) {
      checkStreams(info, wanted);
      streams = wanted;
      last = { recordedAt: Number.NaN, playedAt: clock.now() };
    },
    async read() {
      if (streams.length === 0) throw new Error('The sensor is not started.');
      const askedAt = clock.now();
      for (;;) {
        const frame = await nextWithStreams();
        const recordedGap = frame.time - last.recordedAt;
        const gap = recordedGap > 0 ? Math.min(recordedGap, LONGEST_GAP_SECONDS) : LOOP_GAP_SECONDS;
        last = { recordedAt: frame.time, playedAt: Math.max(last.playedAt, askedAt - LONGEST_GAP_SECONDS) + gap };
        if (last.playedAt + gap < askedAt) continue;
        await clock.sleep(last.playedAt - clock.now());
        for (const [stream, field] of Object.entries(FIELD_OF_STREAM))
          if (!streams.includes(stream as Stream)) delete frame[field];
        return { ...frame, time: last.playedAt };
      }
    },
    async close() {
      streams = [];
      await recording.close();
    },
  };
}
